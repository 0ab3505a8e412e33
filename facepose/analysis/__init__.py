"""States in; tables and reports out."""
