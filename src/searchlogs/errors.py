"""Errors meant for users. A message names the place, the cause and the way out, and never quotes a query."""


class SearchlogsError(Exception):
    """A failure that is explained in full by its message."""

    exit_code = 1


class UsageError(SearchlogsError):
    """Bad arguments or settings."""

    exit_code = 2


class DataError(SearchlogsError):
    """The data is refused, or cannot support the stage."""

    exit_code = 3
