import pytest

from simstats.reporting.figures.axes import format_axis
from simstats.style import new_figure


@pytest.mark.parametrize(("scale", "low"), [("log", 3e-7), ("linear", 0)])
def test_no_rate_is_marked_above_all_games(scale, low):
    axes = new_figure(2).subplots()
    axes.set(xscale=scale, xlim=(low, 20 if scale == "log" else 1.3))
    format_axis(axes.xaxis, rate=True, ticks=3)
    labels = [each.get_text() for each in axes.get_xticklabels() if each.get_text()]
    assert max(float(each.removesuffix("%")) for each in labels) == 100
