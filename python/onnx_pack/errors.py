"""One exception for each exit code of the command."""

from .results import Record


class PackError(Exception):
    """A call failed. `status` is the command's exit code, and `result` what it got as far as."""

    status: int
    result: Record | None = None


class InvalidPackError(PackError):
    """The pack is at fault."""

    status = 1


class CallError(PackError, ValueError):
    """The call or the machine is at fault: a bad value, no such path, no ONNX Runtime."""

    status = 2


class UnsupportedError(PackError):
    """Nothing is wrong, but the job cannot be done here."""

    status = 3


BY_STATUS = {kind.status: kind for kind in (InvalidPackError, CallError, UnsupportedError)}
