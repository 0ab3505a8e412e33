"""Pixels in, `Detection`s out: a finder proposes places, and the pose network refines them."""
