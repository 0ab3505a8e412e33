"""Picture in, 30×32 input out: reading, grey, windows, normalising, augmenting."""
