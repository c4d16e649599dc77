"""Users' files in, and printable text out."""
