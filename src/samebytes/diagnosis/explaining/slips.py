"""The ways in which a sound hash function is given the wrong thing. Their names are public."""

SLIPS = {
    "added-by-sdk": "Members that the SDK adds as it sends were not hashed.",
    "left-out": "A member or element that was sent was not hashed.",
    "part-only": "One value inside the body was hashed, and nothing else.",
    "null-for-absent": "A member that was not sent was hashed as null.",
    "undefined-for-absent": "A member that was not sent was hashed as the word undefined.",
    "zero-for-absent": "A member that was not sent was hashed as a zero or empty value.",
    "model-from-path": "The model was hashed as a member, but this API sends it in the path.",
    "date-as-object": "A date was sent as text, and hashed as {}.",
    "value-as-object": "A value was hashed as {}, as happens to an object with no public members.",
    "32-bit-float": "A number was a 32-bit float on one side only.",
    "renamed": "Members were hashed under other names than they were sent with.",
    "body-as-string": "The body's text was hashed as one JSON string, without being parsed.",
    "not-json": "Names and values were joined as plain text, and that was hashed.",
    "nothing-hashed": "An empty value was hashed, so every request gets this fingerprint.",
}
