"""The ways to reach an implementation. Each is a context manager that yields a `Target`."""
