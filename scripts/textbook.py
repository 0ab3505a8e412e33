"""Rebuild the shipped `textbook` model: python -m scripts.textbook DATA"""

import sys
from pathlib import Path

import facepose
from facepose.formats.model_file import model_path

if __name__ == "__main__":
    lists = Path(sys.argv[1], "cmu", "trainset")
    training, stopping, test = (
        facepose.load_dataset(lists / f"all_{name}.list") for name in ("train", "test1", "test2")
    )
    model = facepose.train(training, "textbook", validate=stopping)
    model.save(model_path("textbook"))
    print(facepose.evaluate(model, test))
