"""Recipes, and fitting a model to a data set."""
