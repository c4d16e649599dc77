"""Reading logs: `reader` opens them, `finder` looks through them, and `forms` knows a call."""
