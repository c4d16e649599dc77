"""What the providers' files are written with."""
