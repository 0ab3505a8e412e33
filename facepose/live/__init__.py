"""Frame sources, the tracker, steadying, gestures and teaching."""
