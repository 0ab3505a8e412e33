"""Steering a computer by head: states in; keys, pointer and opentrack out."""
