"""The error behind exit status 2."""


class Problem(Exception):
    """The job could not be done. The message is one line: the cause, then the next step."""
