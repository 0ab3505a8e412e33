"""Lists and tables: their text, their rows, and the files that the rows name."""
