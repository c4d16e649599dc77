"""An implementation with faults planted in it."""
