"""Rebuild `webcam` from random weights: gather, train, choose thresholds, pack and measure.

    python -m scripts.webcam PUBLIC WORK --scenes CLONES

It needs PyTorch, two cores and 10 GB in WORK. A run that is stopped carries on from its last round.
The model is WORK/webcam.npz.
"""

import argparse
from pathlib import Path

from scripts.webcam.material import LABELS_FILE, gather
from scripts.webcam.measure import measure
from scripts.webcam.pack import packed
from scripts.webcam.thresholds import with_thresholds
from scripts.webcam.train import detector_in, train


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("public", type=Path, help="the folder that data/README.md describes")
    add("work", type=Path, help="a folder for the material, the checkpoints and the model")
    add("--scenes", type=Path, help="the scenes' repositories (default: PUBLIC's sample of them)")
    add("--rounds", type=int, default=110, help="of about five minutes each (default: 110)")
    add("--every", type=int, default=1, help="take only every so many pictures, for a quick trial")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    if not (args.work / LABELS_FILE).exists():
        gather(args.public, args.scenes, args.work, args.every)
    train(args.work, args.rounds, args.every)
    model = packed(with_thresholds(detector_in(args.work), args.public, args.every))
    model.save(args.work / "webcam.npz")
    print(model.detector.thresholds)
    measure([model], args.public, args.every)


if __name__ == "__main__":
    main()
