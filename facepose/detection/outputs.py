"""What the two networks give, by name and in order."""

# For each cell: the logit that a face is there, its offset in cells, log(height / FINDER_FACE),
# and its lean in radians.
FINDER_OUTPUTS = ("face", "x", "y", "height", "lean")
FINDER_FACE = 25.0  # pixels

# The pose network's, each with the sign that mirroring the window gives it. First come the vectors
# along the nose and the crown, then the logit that this is a face, then how to correct the box.
ROTATION_OUTPUTS = {
    "nose x": -1,
    "nose y": 1,
    "nose z": 1,
    "crown x": -1,
    "crown y": 1,
    "crown z": 1,
}
POSE_OUTPUTS = ROTATION_OUTPUTS | {"face": 1, "x": -1, "y": 1, "height": 1, "width": 1}
BOX_UNIT = 0.2  # window heights, or natural logarithms of a size, in one unit of a correction
ASPECT = 0.8  # a usual face's width over its height
