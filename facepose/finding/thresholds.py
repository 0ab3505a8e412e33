"""How much evidence a face needs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """How much evidence one pair of networks needs. They are saved with the weights.

    Evidence is the pose network's logit and, in a search, `finder_weight` times the finder's.
    """

    find: float
    finder_weight: float
    propose: float
    # A false find would hide a real face that is smaller, so beside a face more is asked.
    propose_beside_a_face: float
    extra_beside_a_face: float
    extra_in_a_thumbnail: float  # which has little detail, and few places to be fooled in
    follow: float
    follow_profile: float  # a profile shows little of a face
    # Searching again and again gives many chances to be fooled, and a false face would be kept.
    start_track: float
    doubtful: float  # a followed face that stays under this is shown to the finder again,
    confirm: float  # where it needs this
    plain: float  # above this, a face is clear enough for small movements to be believed
