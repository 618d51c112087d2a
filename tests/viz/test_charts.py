from math import inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import style

from ascend_lab import viz
from ascend_lab.viz import _figures
from tests.support import svg


def lengths(picture):
    return [bar.right - bar.left for bar in svg.shapes(picture, "bar")]


def test_bars_are_proportional():
    one, three = lengths(viz.bars({"a": 1, "b": 3}))
    assert three == pytest.approx(3 * one, abs=0.5)


def test_a_log_axis_gives_each_decade_the_same_length_and_zero_no_bar():
    picture = viz.bars({"a": 1e-7, "b": 1e-6, "c": 1e-4, "exact": 0}, log=True, label="error")
    a, b, c = lengths(picture)
    assert a > 0 and c - b == pytest.approx(2 * (b - a), abs=0.5)
    assert [value.text for value in svg.shapes(picture, "value")] == ["1e-7", "1e-6", "1e-4", "0"]
    assert "error (log scale)" in svg.texts(picture)


@pytest.mark.parametrize("log", [False, True])
def test_an_infinite_error_has_the_longest_bar(log):
    picture = viz.bars({"small": 1e-3, "large": 0.3, "overflow": inf, "spoiled": nan}, log=log)
    small, large, overflow, spoiled = lengths(picture)
    assert small < large <= overflow == spoiled == 500
    assert len(svg.shapes(picture, "beyond")) == 2
    assert [value.text for value in svg.shapes(picture, "value")][2:] == ["inf", "nan"]


def test_a_fixed_range_lets_a_single_bar_change():
    short, long = (lengths(viz.bars({"a": each}, x_range=(0, 50)))[0] for each in (10, 40))
    assert (short, long) == pytest.approx((100, 400))
    assert svg.shapes(viz.bars({"a": 60}, x_range=(0, 50)), "beyond")


def test_a_line_breaks_at_a_value_that_cannot_be_drawn_and_names_it():
    picture = viz.lines([1, 2, 3, 4, 5], {"<b>$x$": [1, 2, nan, 4, inf]})
    assert svg.shapes(picture, "series")[0].attributes["d"].count("M") == 2
    third, fifth = svg.shapes(picture, "outside")
    assert fifth.left - third.left == pytest.approx(250, abs=0.2)
    assert [value.text for value in svg.shapes(picture, "value")] == ["nan", "inf"]
    assert "<b>$x$" in svg.texts(picture)


def test_a_change_to_the_axes_shows_in_the_picture():
    plot = viz.lines([1, 2], {"a": [0, 10]})
    before = svg.shapes(plot, "series")[0]
    plot.axes.set(ylim=(0, 40), ylabel="误差")
    plot.axes.axhline(30, gid="limit")
    both = viz.stack(plot, viz.bits(1))
    after, (limit,) = svg.shapes(both, "series")[0], svg.shapes(both, "limit")
    assert after.bottom - after.top == pytest.approx((before.bottom - before.top) / 4, abs=0.2)
    assert after.bottom - limit.top == pytest.approx(250 * 3 / 4, abs=0.2)
    assert {"40", "误差"} <= set(svg.texts(both))


def test_a_change_to_one_plot_resizes_it_and_leaves_the_next_alone():
    first = viz.bars({"a": 1})
    before, width = first.svg, first.width
    first.axes.set_title("a long title " * 20)
    first.axes.tick_params(labelsize=30)
    assert first.width > width
    assert viz.bars({"a": 1}).svg == before


def test_a_frame_paints_its_plot_once(monkeypatch):
    explorer = viz.explore(lambda n: viz.bars({"a": n}), n=[1, 2])
    painted, paint = [], _figures.paint
    monkeypatch.setattr(_figures, "paint", lambda *args: painted.append(paint(*args)))
    assert "a: 2" in explorer.frame(n=2)["image/svg+xml"]
    assert len(painted) == 1


def test_a_plot_is_small_and_the_same_in_any_style():
    def draw():
        return viz.lines([1, 10, 100], {"a": [3, 2, 1]}, log_x=True, y_label="time").svg

    plain = draw()
    with style.context(["dark_background", {"font.size": 20}]):
        assert draw() == plain
    assert len(plain) < 6000 and " id=" not in plain


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.floats(), min_size=1, max_size=15), st.booleans())
def test_any_values_give_a_readable_chart(values, log):
    svg.assert_readable(viz.bars(dict(enumerate(values)), log=log))
    svg.assert_readable(viz.lines(values, {"a": values, "b": values}, log_x=log, log_y=log))


def test_bad_input_is_named():
    with pytest.raises(TypeError, match="dict"):
        viz.bars([1, 2])
    with pytest.raises(TypeError, match="only numbers"):
        viz.bars({"a": None})
    with pytest.raises(ValueError, match="a has 1 values, but x has 2"):
        viz.lines([1, 2], {"a": [1]})
    with pytest.raises(ValueError, match="x_range must be a low and a high"):
        viz.bars({"a": 1}, log=True, x_range=(0, 1))
    with pytest.raises(ValueError, match="at most"):
        viz.lines(range(601), {"a": range(601)})
