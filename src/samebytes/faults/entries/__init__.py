"""The known faults, by topic.

In a file, the commoner of two faults comes first, and wins when the evidence cannot choose. Faults
that wrap one step are applied in the order that they stand.
"""
