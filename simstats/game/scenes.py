"""What games share in describing their tables to a page."""

from collections.abc import Iterable


def svg_points(points: Iterable[complex]) -> list[list[float]]:
    """A picture's points as SVG has them, with y downwards.

    >>> svg_points([1 + 0.5j])
    [[1.0, -0.5]]
    """
    return [[round(float(each.real), 4), round(-float(each.imag), 4)] for each in points]
