"""Exceptions for causes that h5py reports with one class or another, depending on the call. Each is all of those."""


class ClosedError(ValueError, RuntimeError, OSError):
    """The file has been closed."""


class ExistsError(ValueError, RuntimeError, OSError):
    """The name is taken."""


class MisfitError(ValueError, OverflowError):
    """A number does not fit its destination, or a string would be cut."""


class ReadOnlyError(ValueError, RuntimeError, OSError):
    """The file was opened for reading."""
