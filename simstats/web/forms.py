"""Forms made from a game's own options, and the reading of what was typed into them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ConfigDict

from simstats.errors import InputError
from simstats.game.contract import Game
from simstats.game.options import Choice, Flag, Option, Real, Several, Whole, parse_settings

# Any other kind of option might name a file or code, so the page neither shows nor takes it.
KINDS = {Flag: "flag", Whole: "whole", Real: "real", Choice: "choice", Several: "several"}
Typed = dict[str, str]  # what a form's fields hold, as it would follow --set
LEAST_SLIDER = 10


class Request(BaseModel):
    """The body of a request. It has just the declared keys, each of just the declared type."""

    model_config = ConfigDict(extra="forbid", strict=True)


class FieldError(InputError):
    """Bad input in one field of a form."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(*fields: str) -> Iterator[None]:
    """Pin bad input on the field that its message starts with, or else on the first."""
    try:
        yield
    except InputError as error:
        named = [each for each in fields if str(error).startswith(f"{each} ")]
        raise FieldError(str(error), [*named, *fields, ""][0]) from None


def plain_options(game: Game) -> list[Option]:
    """The options whose values are just numbers, switches and listed words."""
    return [
        each
        for each in game.options
        if type(each) in KINDS and type(getattr(each, "member", each)) in KINDS
    ]


def read_settings(options: Sequence[Option], typed: Typed) -> dict[str, Any]:
    """The typed values in their stored forms."""
    settings: dict[str, Any] = {}
    for name, text in typed.items():
        with blaming(name):
            settings |= parse_settings(options, {name: text})
    return settings


def fields_of(options: Sequence[Option], usual: Iterable[Mapping[str, Any]]) -> list[Any]:
    """What a form needs to know of each option. Sliders leave room around the `usual` rules."""
    rule_sets = list(usual)
    return [
        _field(option, [rules[option.name] for rules in rule_sets if option.name in rules])
        for option in options
    ]


def _field(option: Option, usual: Sequence[Any]) -> dict[str, Any]:
    field: dict[str, Any] = {
        "name": option.name,
        "label": option.name.replace("_", " ").capitalize(),
        "meaning": option.meaning,
        "kind": KINDS[type(option)],
    }
    if isinstance(option, Choice):
        field["values"] = option.values
    if isinstance(option, Whole | Real) and usual:
        field["slider"] = [option.low, min(option.high, max(2 * max(usual), LEAST_SLIDER))]
    return field
