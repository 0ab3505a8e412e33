"""Training and measuring the shipped `webcam` model."""
