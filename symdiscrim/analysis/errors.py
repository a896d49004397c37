"""The error for bad data. It imports nothing, so that any part may raise it."""


class DataError(ValueError):
    """The data cannot be analysed, or a statistic does not exist for them. The message names the cause."""


class TooFewRows(DataError):
    """A covariance is singular for want of rows, which regularisation or fewer variables would mend."""


class SingularGroup(DataError):
    """One group's covariance is singular, which pooling may mend."""


class SingularPool(DataError):
    """Some combination of the variables is constant within every group."""
