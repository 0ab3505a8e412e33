"""One track for each face: searching, following, and telling who is who."""
