"""From wrong answers to their causes."""
