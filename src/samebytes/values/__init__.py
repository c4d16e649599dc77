"""Reading JSON values exactly, pointing into them, and telling how two differ."""
