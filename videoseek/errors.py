"""The two ways in which work goes wrong, as people and programs see them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class BadInputError(Exception):
    """The request cannot be served as given. The message is one sentence: cause, then remedy."""


class RunError(Exception):
    """A run cannot go on. `code` is stable, so that programs can group and retry by it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def first_problem(error: ValidationError) -> str:
    """Names the field and the fault, and never repeats the value, which may be a secret."""
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    fault = problem["msg"].removeprefix("Value error, ")
    return f"{field}: {fault}" if field else fault
