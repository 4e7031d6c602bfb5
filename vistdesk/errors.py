"""The error that users see."""


class VistdeskError(Exception):
    """Something that the user can mend. Its message says what happened, to what, and what to do."""
