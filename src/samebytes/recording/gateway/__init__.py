"""A server on loopback that SDKs take for their provider, and that records each call."""
