"""What the gateway answers when it does not forward."""
