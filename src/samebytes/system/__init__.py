"""Files, child processes and printable text."""
