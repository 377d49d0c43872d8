import pytest

from simstats.reporting.figures.axes import fitted, format_axis
from simstats.style import new_figure


@pytest.mark.parametrize(("scale", "low"), [("log", 3e-7), ("linear", 0)])
def test_no_rate_is_marked_above_all_games(scale, low):
    axes = new_figure(2).subplots()
    axes.set(xscale=scale, xlim=(low, 20 if scale == "log" else 1.3))
    format_axis(axes.xaxis, rate=True, ticks=3)
    labels = [each.get_text() for each in axes.get_xticklabels() if each.get_text()]
    assert max(float(each.removesuffix("%")) for each in labels) == 100


def test_a_long_policy_name_breaks_before_its_parameters():
    assert fitted("expert(rollouts=400)", 17) == "expert\n(rollouts=400)"
    assert fitted("expert(rollouts=400)", 20) == "expert(rollouts=400)"
