"""The local web page: watch a network, teach it, and see inside it."""
