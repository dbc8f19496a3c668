"""Accuracy against frames, as an SVG that needs no other file."""

from collections.abc import Iterator
from math import log1p
from xml.etree.ElementTree import Element, tostring

from audit.evaluation.report import Report

_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 690, 50, 370
_WIDTH, _LEGEND_TOP, _LEGEND_ROW = 720, 440, 20
_TICKS = (0, 1, 4, 16, 64, 256, 1024, 4096)
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#8a6100", "#444444")


def plot(report: Report) -> str:
    points = [
        (result.label, result.overall.frames or 0, result.overall.accuracy)
        for result in report.results
        if result.overall.accuracy
    ]
    most = max((frames for _, frames, _ in points), default=0)
    widest = next((tick for tick in _TICKS if tick > most), most)
    height = _LEGEND_TOP + _LEGEND_ROW * len(points)
    title = f"Accuracy against frames: {report.name}"
    svg = _tag("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {_WIDTH} {height}")
    svg.attrib |= {"role": "img", "font-family": "sans-serif", "font-size": "13"}
    svg.extend([_tag("title", title), _tag("rect", width=_WIDTH, height=height, fill="white")])
    svg.extend([_tag("text", title, x=_LEFT, y=26, font_weight="bold"), *_axes(widest)])
    for place, (label, frames, accuracy) in enumerate(points):
        x, y, colour = _x(frames, widest), _y(accuracy.rate), _COLOURS[place % len(_COLOURS)]
        low, high = map(_y, accuracy.interval)
        legend = f"{place + 1}. {label}: {accuracy.rate:.1%} from {frames:g} frames"
        svg.extend(
            [
                _tag("line", x1=x, x2=x, y1=low, y2=high, stroke=colour, stroke_width=2),
                _tag("circle", cx=x, cy=y, r=5, fill=colour),
                _tag("text", str(place + 1), x=x + 9, y=y + 4, fill=colour),
                _tag("text", legend, x=_LEFT, y=_LEGEND_TOP + _LEGEND_ROW * place, fill=colour),
            ]
        )
    return tostring(svg, encoding="unicode")


def _axes(widest: float) -> Iterator[Element]:
    for percent in range(0, 101, 20):
        y = _y(percent / 100)
        yield _tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke="#dddddd")
        yield _tag("text", f"{percent}%", x=_LEFT - 10, y=y + 4, text_anchor="end")
    for tick in (tick for tick in _TICKS if tick <= widest):
        yield _tag("text", str(tick), x=_x(tick, widest), y=_BOTTOM + 20, text_anchor="middle")
    caption = "Mean frames shown to a model, on a log scale. Bars are 95% intervals."
    yield _tag("text", caption, x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 42, text_anchor="middle")


def _x(frames: float, widest: float) -> float:
    return round(_LEFT + (_RIGHT - _LEFT) * log1p(frames) / log1p(widest), 1)


def _y(rate: float) -> float:
    return round(_BOTTOM - (_BOTTOM - _TOP) * rate, 1)


def _tag(name: str, text: str = "", **attributes: object) -> Element:
    element = Element(name, {key.replace("_", "-"): str(v) for key, v in attributes.items()})
    # XML has no spelling for control characters.
    element.text = "".join(filter(str.isprintable, text))
    return element
