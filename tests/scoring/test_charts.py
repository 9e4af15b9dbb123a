from xml.etree import ElementTree

import pytest

from scoring.printers.charts import Bar, Series, bar_chart, line_chart
from scoring.printers.display import percent

HOSTILE = '"><script>&'


@pytest.mark.parametrize(
    "svg",
    [
        bar_chart([Bar(HOSTILE, -2, (-3, 1)), Bar("b", None)], title=HOSTILE),
        line_chart(
            [Series(HOSTILE, [(0, 1), (1, 2)], band=[(0, 0, 2), (1, 1, 3)]), Series("b", [(0, 1)])],
            title=HOSTILE,
            x_names=[HOSTILE, "b"],
            marks=[(1, HOSTILE)],
        ),
    ],
)
def test_text_stays_text_and_nothing_needs_a_loose_security_policy(svg):
    root = ElementTree.fromstring(svg)

    assert root.get("aria-label") == HOSTILE
    assert HOSTILE in root.itertext()
    assert not [each for each in root.iter() if {"style", "script"} & {each.tag, *each.attrib}]


def test_bars_are_in_proportion():
    root = ElementTree.fromstring(bar_chart([Bar("a", 10), Bar("b", 5)], title="t"))

    long, short = (float(rect.get("width")) for rect in root.iter("rect"))
    assert long == pytest.approx(2 * short, abs=0.3)


def test_a_missing_value_breaks_the_line():
    svg = line_chart([Series("a", [(0, 0), (1, 1), (2, None), (3, 1)])], title="t")

    [line] = [p for p in ElementTree.fromstring(svg).iter("path") if p.get("stroke-width")]
    assert (line.get("d").count("M"), line.get("d").count("L")) == (2, 1)


def test_an_empty_chart_says_so():
    assert ">no data<" in line_chart([Series("a", [(0, None)])], title="t")


@pytest.mark.parametrize(
    ("share", "shown"), [(0.99999, "99.9%"), (1, "100.0%"), (0.00001, "<0.1%"), (None, "no data")]
)
def test_rounding_never_hides_an_error(share, shown):
    assert percent(share) == shown
