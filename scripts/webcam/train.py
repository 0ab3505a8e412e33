"""Train one of the two networks. Run again with the same arguments, it resumes.

    python -m scripts.webcam.train finder DATA WORK --epochs 100
    python -m scripts.webcam.train pose DATA WORK --epochs 200

The pose network mines false finds with WORK/finder.npz, so start the finder first.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from facepose import nn
from facepose.files import replacing
from facepose.recognition.finder import Finder
from scripts.webcam import sources
from scripts.webcam.examples import FinderExamples, PoseExamples
from scripts.webcam.heads import HeadMaker
from scripts.webcam.mining import false_finds
from scripts.webcam.networks import finder_error, new_finder, new_pose, pose_error

KINDS = {
    "finder": (new_finder, FinderExamples, finder_error),
    "pose": (new_pose, PoseExamples, pose_error),
}
MOST_FALSE_FINDS = 30_000


def trained(work: Path, kind: str) -> nn.Network:
    """The network in a checkpoint, with its batch normalisation folded away."""
    with np.load(work / f"{kind}.npz") as checkpoint:
        return KINDS[kind][0](0).with_weights(checkpoint["weights"]).folded(checkpoint["sample"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("data", type=Path, help="the folder that data/README.md describes")
    parser.add_argument("work", type=Path, help="a folder for checkpoints")
    parser.add_argument("--epochs", type=int, required=True, help="of 32,768 examples each")
    parser.add_argument("--rate", type=float, default=0.003)
    parser.add_argument("--start", type=Path, help="an earlier WORK whose weights to start from")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    # One core each lets the two networks train side by side.
    threadpool_limits(1)
    cv2.setNumThreads(0)

    new_network, make_examples, error = KINDS[args.kind]
    faces, sitters = sources.fairface(args.data, "train"), sources.pointing(args.data, "train")
    backgrounds = sources.backgrounds(args.data, "train")
    examples = make_examples(HeadMaker(faces, sitters, backgrounds))
    network = new_network(args.seed)
    training = nn.Training(args.epochs, 64, error, nn.Adam(args.rate, decay=0.03), nn.one_cycle)
    trainer = nn.Trainer(network, training, args.seed)
    path = args.work / f"{args.kind}.npz"
    if path.exists() or args.start:
        with np.load(path if path.exists() else args.start / path.name) as checkpoint:
            network.weights[:] = checkpoint["weights"]
            if path.exists():
                trainer.memory[:] = checkpoint["memory"]
                trainer.history = [
                    nn.Epoch(n, e, None) for n, e in enumerate(checkpoint["errors"], 1)
                ]
    bar = tqdm(total=args.epochs, initial=len(trainer.history), unit="epoch")

    def save_and_mine(epoch: nn.Epoch) -> None:
        rng = np.random.default_rng([args.seed, epoch.number, 1])
        sample = examples.make(2048 if epoch.number == args.epochs else 256, rng)[0]
        errors = [past.error for past in trainer.history]
        with replacing(path) as scratch:
            np.savez(
                scratch,
                weights=network.weights,
                memory=trainer.memory,
                errors=errors,
                sample=sample,
            )
        if (args.work / "finder.npz").exists():
            finder = Finder(trained(args.work, "finder"))
            pose = network.folded(sample) if args.kind == "pose" else None
            mined = false_finds(backgrounds, finder, pose, 320, rng)
            examples.false_finds = (mined + examples.false_finds)[:MOST_FALSE_FINDS]
        bar.set_postfix(error=f"{epoch.error:.4f}", mined=len(examples.false_finds), refresh=False)
        bar.update()

    trainer.fit(examples, watch=save_and_mine)


if __name__ == "__main__":
    main()
