"""Known mistakes, each a small departure from the reference, and their diagnosis.

Read in this order: model, entries, diagnosis.
"""
