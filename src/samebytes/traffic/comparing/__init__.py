"""How two JSON values differ."""
