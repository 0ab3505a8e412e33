"""Scripts that rebuild the shipped models and the measured figures. Run as `python -m`."""
