"""`Detection`s in, people out. Nothing here calls a network."""
