"""Two runs of one program, side by side: which call is which, and how it changed."""
