"""Arrays in, pictures out. Knows no model."""
