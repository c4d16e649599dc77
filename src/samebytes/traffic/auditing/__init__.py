"""The two sides of an audit, and how they are paired."""
