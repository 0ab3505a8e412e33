"""Networks as files: `.npz`, `.onnx` and `.net`. Old files are converted here, as they are read."""
