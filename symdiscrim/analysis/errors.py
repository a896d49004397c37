"""The error for bad data. It imports nothing, so that any part may raise it."""


class DataError(ValueError):
    """The data cannot be analysed, or a statistic does not exist for them. The message names the cause."""
