"""The two networks and their thresholds as a model."""

from facepose.detection.detector import POSE_PREPARATION, Detector
from facepose.inference.angle_heads import Detected
from facepose.inference.directions import Boundaries
from facepose.inference.framing import Framer
from facepose.inference.model import Model
from facepose.inference.provenance import Provenance

# Pointing'04's sitters, as its folders and as our labels name them. The other sets name nobody.
PEOPLE = tuple(f"{word}{number:02}" for word in ("", "Person") for number in range(1, 13))
# At rest people keep within about 12° of yaw and 10° of pitch. A deliberate turn is 20° or more.
BOUNDARIES = Boundaries(turn=18, up=14, down=14, rest=-3)


def packed(detector: Detector) -> Model:
    head = Detected(BOUNDARIES, finder=detector.finder, thresholds=detector.thresholds)
    framer = Framer(POSE_PREPARATION, detector)
    return Model(framer, detector.network, head, "webcam", Provenance(PEOPLE))
