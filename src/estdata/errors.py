"""The failures that users are told about in one line, each with its exit code."""

from os import PathLike


class EstdataError(Exception):
    """An input or a service failed. The message names the cause and the remedy."""

    exit_code = 1


class UsageError(EstdataError):
    """The command or call itself is wrong."""

    exit_code = 2


class ServiceError(EstdataError):
    """An outside program or server is missing, down or refusing."""


class InputError(EstdataError):
    """One file, or one line of it, cannot be used."""

    def __init__(self, file: str | PathLike[str], cause: str, remedy: str, line: int | None = None) -> None:
        # Every argument goes to the base class, so that the error can be pickled back from a worker.
        super().__init__(file, cause, remedy, line)
        self.file, self.cause, self.remedy, self.line = file, cause, remedy, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else str(self.file)
        return f"{place}: {self.cause}; {self.remedy}"
