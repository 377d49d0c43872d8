"""Numbers for people: as many digits as the interval supports, and no more."""

import math

from simstats.stats.intervals import Estimate

RARE = 1e-4  # smaller rates are given per million
MOST_DECIMALS = 6


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun in the right number.

    >>> counted(1, "game"), counted(2000, "game"), counted(2, "try", "tries")
    ('1 game', '2,000 games', '2 tries')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def decimals(reach: float) -> int:
    """The decimal places that show a half-width to one digit, or two if the first is 1 or 2."""
    return max(0, min(MOST_DECIMALS, -math.floor(math.log10(reach / 3))))


def number(value: float, places: int, *, signed: bool = False) -> str:
    """A rounded number with thousands separators and a true minus sign."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    value = round(value, places) or 0.0
    return f"{value:{'+' if signed and value else ''},.{places}f}".replace("-", "−")


def _parts(estimate: Estimate, scale: float, unit: str, signed: bool) -> tuple[str, str]:
    mean, low, high = (each * scale for each in (estimate.mean, estimate.low, estimate.high))
    reach = (high - low) / 2
    if reach == 0:
        places = next((each for each in range(4) if round(mean, each) == mean), 4)
    else:
        places = decimals(reach) if math.isfinite(reach) else 1
    if math.isnan(estimate.se) and all(
        not math.isfinite(x) or x == int(x) for x in (mean, low, high)
    ):
        places = 0  # quantiles of whole numbers
    while unit and not signed and places < MOST_DECIMALS and _hides_exceptions(mean, places):
        places += 1
    mean_text, low_text, high_text = (number(x, places, signed=signed) for x in (mean, low, high))
    end_unit = unit if unit == "%" else ""
    return mean_text + unit, f"{low_text}{end_unit} to {high_text}{end_unit}"


def _hides_exceptions(percent: float, places: int) -> bool:
    return round(percent, places) in (0, 100) and percent not in (0, 100)


def value_and_interval(estimate: Estimate, *, rate: bool) -> tuple[str, str]:
    """An estimate and its interval as two texts. A rate of 0 or 1 is given as a bound.

    >>> value_and_interval(Estimate(0.07024, 0.00026, 0.06974, 0.07074), rate=True)
    ('7.02%', '6.97% to 7.07%')
    >>> value_and_interval(Estimate(0.0, 0.0, 0.0, 3.69e-6), rate=True)
    ('below 3.7 per million', 'none seen')
    """
    if not rate:
        value, interval = _parts(estimate, 1, "", False)
        return value, "in every game" if estimate.se == 0 else interval
    size = estimate.mean or estimate.high
    scale, unit = (1e6, " per million") if 0 < size < RARE else (100, "%")
    if estimate.mean == 0 and estimate.high > 0:
        bound = estimate.high * scale
        places = max(0, 1 - math.floor(math.log10(bound)))
        return (
            f"below {number(math.ceil(bound * 10**places) / 10**places, places)}{unit}",
            "none seen",
        )
    if estimate.mean == 1 and estimate.low < 1:
        places = max(0, 1 - math.floor(math.log10(100 - 100 * estimate.low)))
        bound = math.floor(100 * estimate.low * 10**places) / 10**places
        return f"above {number(bound, places)}%", "no exception seen"
    return _parts(estimate, scale, unit, False)


def change_and_interval(estimate: Estimate, *, rate: bool) -> tuple[str, str]:
    """A difference; that of two rates is in percentage points."""
    return _parts(estimate, 100, " pp", True) if rate else _parts(estimate, 1, "", True)


def in_words(estimate: Estimate, *, rate: bool) -> str:
    """The value, with its interval in brackets."""
    return "{} ({})".format(*value_and_interval(estimate, rate=rate))
