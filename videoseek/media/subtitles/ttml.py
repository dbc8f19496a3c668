"""Timed Text Markup Language, in any of the namespaces that it has had (DFXP, EBU-TT, IMSC)."""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from videoseek.errors import BadInputError
from videoseek.media.subtitles.caption import Caption, plain_lines

_CLOCK = re.compile(r"(\d+):(\d+):(\d+(?:[.,]\d+)?)(?::(\d+(?:\.\d+)?))?")
_OFFSET = re.compile(r"(\d+(?:\.\d+)?)(h|ms|m|s|f|t)?")


def parse_ttml(text: str, name: str) -> list[Caption]:
    try:
        root = fromstring(text.strip())
        for element in root.iter():
            element.tag = _local(element.tag)
            element.attrib = {_local(key): value for key, value in element.attrib.items()}
        return list(_Document(root).captions(root, 0, math.inf, ""))
    except (ParseError, ValueError, ZeroDivisionError, RecursionError) as error:
        raise BadInputError(f"{name} is not valid TTML ({error}); export it again.") from error


class _Document:
    def __init__(self, root: Element) -> None:
        times, per = map(float, re.split(r"[\s:]+", root.get("frameRateMultiplier", "1 1")))
        frame = per / (times * float(root.get("frameRate", 30)))
        tick = 1 / float(root.get("tickRate", 1 / frame if "frameRate" in root.attrib else 1))
        self._units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": frame, "t": tick}
        self._names = {agent.get("id"): agent.findtext("name") for agent in root.iter("agent")}

    def captions(self, node: Element, origin: float, limit: float, agent: str) -> Iterator[Caption]:
        """Times count from the parent's beginning, and end with the parent at the latest."""
        start = origin + self._seconds(node.get("begin", "0"))
        end = min(
            limit,
            origin + self._seconds(node.attrib["end"]) if "end" in node.attrib else math.inf,
            start + self._seconds(node.attrib["dur"]) if "dur" in node.attrib else math.inf,
        )
        agent = node.get("agent", agent)
        is_timed_by_spans = end == math.inf and node.find("span[@begin]") is not None
        if node.tag in ("p", "span") and not is_timed_by_spans:
            lines = plain_lines(_text(node), self._names.get(agent) or agent)
            yield Caption(start, start if end == math.inf else end, lines)
        elif node.tag != "head":
            for child in node:
                yield from self.captions(child, start, end, agent)

    def _seconds(self, time: str) -> float:
        if clock := _CLOCK.fullmatch(time.strip()):
            hours, minutes, seconds, frames = (
                float(n.replace(",", ".")) for n in clock.groups("0")
            )
            return hours * 3600 + minutes * 60 + seconds + frames * self._units["f"]
        if offset := _OFFSET.fullmatch(time.strip()):
            return float(offset[1]) * self._units[offset[2] or "s"]
        raise ValueError(f"{time!r} is not a time")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _text(node: Element) -> str:
    if node.tag not in ("p", "span"):
        return " " if node.tag == "br" else ""
    words = (node.text or "") + "".join(_text(child) + (child.tail or "") for child in node)
    return words.replace("\n", " ")
