"""Train on a folder with one subfolder for each class: python own_data.py FOLDER"""

import sys

import facepose

data = facepose.load_dataset(sys.argv[1])
print(facepose.crossvalidate(data, start="webcam", folds=3))

model = facepose.train(data, start="webcam")
for skipped in model.left_out:
    print(f"Left out {skipped.name}: {skipped.reason}")
model.save("mine.npz")
facepose.draw_weights(model).save("mine.png")
