"""A model as a file: our own `.npz`, ONNX, or the course's `.net`."""
