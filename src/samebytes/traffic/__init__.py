"""Fingerprints at work on real calls: record them, read logs, and say why two calls differ."""
