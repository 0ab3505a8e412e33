"""Scores, cross-validation and explanations."""
