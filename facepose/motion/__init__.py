"""One person's angles over time: steadying, rest, the steady direction, nods and shakes."""
