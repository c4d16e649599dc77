"""Load, select and vendor the vectors."""
