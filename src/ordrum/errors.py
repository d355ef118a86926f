"""The one exception for mistakes that a user can fix."""


class UserError(Exception):
    """Shown without a traceback, so the message must name the file or key, and the cause."""
