"""Is a service's own key sound? The laws are in spec/keys.md."""
