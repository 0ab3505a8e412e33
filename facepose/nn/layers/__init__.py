"""The layers of a network, and how they describe themselves to a file."""
