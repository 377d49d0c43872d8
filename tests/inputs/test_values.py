import pytest
from hypothesis import given
from hypothesis import strategies as st

from simstats import InputError
from simstats.inputs.values import flag, match_name, quantity, whole_number


@pytest.mark.parametrize(
    "text", ["1e6", "1_000_000", "1M", " 1m ", "1,000,000", "1 000 000", "1000k", 1e6, 10**6]
)
def test_a_million(text):
    assert whole_number("games", text, 1, 10**9) == 10**6


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "-5",
        "1.5",
        "1,5",
        "0,001",
        "100.000",
        "1e99",
        "9" * 5000,
        "nan",
        "inf",
        "",
        "many",
        True,
        None,
        [1],
    ],
)
def test_a_bad_count_is_refused_with_the_range(text):
    with pytest.raises(InputError, match="games must be a whole number from 1 to 1,000, not"):
        whole_number("games", text, 1, 1000)


@given(st.integers(0, 2**63 - 1))
def test_large_numbers_stay_exact(number):
    assert (
        whole_number("seed", str(number), 0, 2**63)
        == whole_number("seed", f"{number:,}", 0, 2**63)
        == number
    )


def test_names_flags_and_amounts():
    assert match_name("option", " COLOR", ["colour"]) == "colour"
    assert [flag("holes", each) for each in ("No", "TRUE", 0, True)] == [False, True, False, True]
    assert quantity("time", "1.5 m", {"m": 60}, "") == 90
    with pytest.raises(InputError, match="Did you mean 'swedish'"):
        match_name("edition", "sweedish", ["swedish", "goliath"])
