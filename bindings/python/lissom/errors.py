"""What a failed call raises."""
from .enums import ErrorCode

__all__ = ["LissomError"]


class LissomError(Exception):
    """The library refused a call. The message names the cause."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
