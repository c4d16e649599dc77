"""Bodies as blocks, which earlier call each follows, and where it left that call's prefix."""
