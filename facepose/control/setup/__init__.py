"""The set-up window, in which `control` is chosen, tried and kept without a terminal."""
