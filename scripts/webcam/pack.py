"""Make a model of the two checkpoints: python -m scripts.webcam.pack WORK MODEL"""

import sys
from pathlib import Path

from facepose.finding.finder import Finder
from facepose.finding.locator import POSE_PREPARATION, Locator
from facepose.finding.pose_codes import ROTATION
from facepose.finding.thresholds import Thresholds
from facepose.inference.angle_heads import Locating
from facepose.inference.directions import Boundaries
from facepose.inference.framing import Framer
from facepose.inference.model import Model
from facepose.inference.provenance import Provenance
from scripts.webcam.examples import SMALLEST_SEEN
from scripts.webcam.train import trained

# Pointing'04's sitters, as its folders and as our labels name them. FairFace names nobody.
PEOPLE = tuple(f"{word}{number:02}" for word in ("", "Person") for number in range(1, 13))
# Chosen with `python -m scripts.webcam.tune`.
THRESHOLDS = Thresholds(
    find=2.0,
    finder_weight=0.6,
    propose=-3.2,
    propose_beside_a_face=0.0,
    extra_beside_a_face=2.5,
    extra_in_a_thumbnail=-1.0,
    follow=-1.0,
    follow_profile=-3.0,
    start_track=3.6,
    doubtful=2.0,
    confirm=0.0,
    plain=3.5,
)
# At rest people keep within about 12° of yaw and 10° of pitch. A deliberate turn is 20° or more.
BOUNDARIES = Boundaries(turn=18, up=14, down=14, rest=-3)


def packed(work: Path) -> Model:
    pose, finder = trained(work, "pose"), Finder(trained(work, "finder"), SMALLEST_SEEN)
    framer = Framer(POSE_PREPARATION, Locator(finder, pose, ROTATION, THRESHOLDS))
    return Model(framer, pose, Locating(ROTATION, BOUNDARIES), "webcam", Provenance(PEOPLE))


if __name__ == "__main__":
    packed(Path(sys.argv[1])).save(sys.argv[2])
