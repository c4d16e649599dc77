"""Reading logs. Each form has a file, and `forms` tells them apart."""
