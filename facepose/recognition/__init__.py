"""The model and its file, the face finder, recipes, training, evaluation and explanation."""
