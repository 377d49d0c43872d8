"""Findings that a study's author words, with the numbers filled in from the logs."""

import re
from collections.abc import Callable, Mapping, Sequence

from simstats.errors import InputError, quote
from simstats.inputs.values import match_name, plain

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def fill_in(
    sentence: str, metrics: Mapping[str, Sequence[str]], words: Callable[[str, str, bool], str]
) -> str:
    """Replace each {CASE: METRIC} and {CASE: METRIC: change}. `metrics` has each case's names."""

    def replace(found: re.Match[str]) -> str:
        rest, _, last = found[1].rpartition(":")
        is_change = plain(last) == "change"
        if is_change:
            rest, _, last = rest.rpartition(":")
        if not rest:
            raise InputError(
                f"Write {quote(found[0])} as {{case: metric}} or {{case: metric: change}}."
            )
        label = match_name("case", rest, metrics)
        return words(label, match_name("metric", last, metrics[label]), is_change)

    return PLACEHOLDER.sub(replace, sentence)
