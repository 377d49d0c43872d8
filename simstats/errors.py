"""The errors that a user can cause, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches

LONGEST_QUOTE = 60


class InputError(ValueError):
    """Bad input. The message names the cause and is all that the user is shown."""


class PolicyError(InputError):
    """A user's policy raised an exception or returned an illegal move."""


class InputWarning(UserWarning):
    """Input was read, but part of it was skipped."""


def quote(value: object) -> str:
    """A user's value as it appears in a message: escaped, and cut if it is long."""
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among the valid ones, with the nearest of them."""
    names = list(valid)
    message = f"Unknown {kind} {quote(name)}."
    if not names:
        return InputError(f"{message} There are none to choose from.")
    nearest = get_close_matches(str(name).lower()[:LONGEST_QUOTE], names, n=1, cutoff=0.5)
    if nearest:
        message += f" Did you mean '{nearest[0]}'?"
    if not nearest or len(names) <= 8:
        message += f" Choose from: {', '.join(names)}."
    return InputError(message)
