"""Exceptions for causes that h5py reports with one class or another, depending on the call. Each is all of those."""


class ClosedError(ValueError, RuntimeError, OSError):
    """The file has been closed."""


class ExistsError(ValueError, RuntimeError, OSError):
    """The name is taken."""


class ReadOnlyError(ValueError, RuntimeError, OSError):
    """The file was opened for reading."""
