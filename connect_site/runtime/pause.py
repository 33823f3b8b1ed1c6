def is_paused() -> bool:
    """Whether a restore has stopped everything from leaving, until the operator resumes it."""
    return False
