class SetupError(Exception):
    """Connect cannot start. The message names the cause and the fix, and is shown without a traceback."""


class Refused(Exception):
    """A change that cannot be made. The message is written for the person who asked for it."""
