"""A body cut into blocks: their digests, their versions, and how two prompts differ."""
