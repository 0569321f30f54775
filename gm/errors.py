"""The one kind of error that a user is meant to read."""


class GmError(Exception):
    """A fault in what gm was given or can reach. The message is one line that names the cause."""
