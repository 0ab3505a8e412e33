"""A frame in, a `State` for each person out. `live`, `track`, `control` and the studio use it."""
