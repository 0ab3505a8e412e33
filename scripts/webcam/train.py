"""Train one of the two networks further. Run again with the same arguments, it resumes.

python -m scripts.webcam.train finder PUBLIC WORK --start MODEL --epochs 100
python -m scripts.webcam.train pose PUBLIC WORK --start MODEL --epochs 200
"""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

import facepose
from facepose import nn
from facepose.files import replacing
from facepose.finding.finder import Finder
from facepose.finding.pose_codes import ROTATION
from facepose.progress import progress_bar
from scripts.webcam.examples import SMALLEST_SEEN, FinderExamples, PoseExamples
from scripts.webcam.heads import HeadMaker
from scripts.webcam.networks import finder_error, inherit, new_finder, new_pose, pose_error

KINDS = {
    "finder": (new_finder, FinderExamples, finder_error),
    "pose": (new_pose, PoseExamples, pose_error),
}


def trained(work: Path, kind: str) -> nn.Network:
    """The network in a checkpoint, with its batch normalisation folded away."""
    with np.load(work / f"{kind}.npz") as checkpoint:
        return KINDS[kind][0](0).with_weights(checkpoint["weights"]).folded(checkpoint["sample"])


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("public", type=Path, help="the folder that data/README.md describes")
    parser.add_argument("work", type=Path, help="a folder for checkpoints")
    parser.add_argument("--start", required=True, help="the model whose networks to start from")
    parser.add_argument("--epochs", type=int, required=True, help="of 32,768 examples each")
    parser.add_argument("--rate", type=float, default=0.002)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    args = arguments()
    # One core each lets the two networks train side by side.
    threadpool_limits(1)
    cv2.setNumThreads(0)

    new_network, make_examples, error = KINDS[args.kind]
    maker, start = HeadMaker(args.public), facepose.load(args.start).locator
    examples, network = make_examples(maker), new_network(args.seed)
    training = nn.Training(args.epochs, 64, error, nn.Adam(args.rate, decay=0.03), nn.one_cycle)
    trainer = nn.Trainer(network, training, args.seed)
    path = args.work / f"{args.kind}.npz"

    def mine(sample: nn.Array, rng: np.random.Generator) -> None:
        folded = network.folded(sample)
        if args.kind == "pose":
            examples.false_finds.mine(replace(start, network=folded, code=ROTATION), rng)
        else:
            examples.false_finds.mine(Finder(folded, SMALLEST_SEEN), rng)

    def save_and_mine(epoch: nn.Epoch) -> None:
        rng = np.random.default_rng([args.seed, epoch.number, 1])
        sample = examples.make(4096 if epoch.number == args.epochs else 256, rng)[0]
        errors = [past.error for past in trainer.history]
        with replacing(path) as scratch:
            np.savez(
                scratch,
                weights=network.weights,
                memory=trainer.memory,
                errors=errors,
                sample=sample,
            )
        mine(sample, rng)
        advance(1, f"error {epoch.error:.4f}")

    rng = np.random.default_rng(args.seed)
    if path.exists():
        with np.load(path) as checkpoint:
            network.weights[:], trainer.memory[:] = checkpoint["weights"], checkpoint["memory"]
            trainer.history = [nn.Epoch(n, e, None) for n, e in enumerate(checkpoint["errors"], 1)]
    else:
        parent = start.network if args.kind == "pose" else start.finder.network
        inherit(network, parent, examples.make(1024, rng)[0])
    for _ in range(12):
        mine(examples.make(256, rng)[0], rng)
    with progress_bar(args.kind, args.epochs - len(trainer.history), "epochs") as advance:
        trainer.fit(examples, watch=save_and_mine)


if __name__ == "__main__":
    main()
