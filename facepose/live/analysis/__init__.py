"""Every face in a recording: rows, a summary of each person, a report and an annotated copy."""
