"""A model: a way to frame a picture, a network, and a head that reads its outputs."""
