"""Making a record of each call that a program sends."""
