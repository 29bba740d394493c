"""Draws speed-ups as an SVG bar chart."""

import argparse
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from .report import number

LABEL_WIDTH = 135
BAR_WIDTH = 240
ROW_HEIGHT = 17
TOP = 30


@dataclass(frozen=True)
class Bar:
    label: str
    ratio: float
    # Whether the peer was stopped before it had finished.
    is_lower_bound: bool = False


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the C++ API's speed-ups over libhdf5")


def _shapes(bars: Sequence[Bar]) -> Iterator[str]:
    decades = math.ceil(math.log10(max(10, *(bar.ratio for bar in bars))))

    def place(ratio: float) -> int:
        return LABEL_WIDTH + round(BAR_WIDTH * math.log10(ratio) / decades)

    bottom = TOP + ROW_HEIGHT * len(bars)
    for tick in (10**power for power in range(decades + 1)):
        yield f'<path d="M{place(tick)} {TOP}V{bottom}" stroke="#888" stroke-opacity=".4"/>'
        yield f'<text x="{place(tick)}" y="{bottom + 14}" text-anchor="middle">{tick}x</text>'
    for row, bar in enumerate(sorted(bars, key=lambda bar: -bar.ratio)):
        y = TOP + ROW_HEIGHT * row
        left, right = sorted((place(1), place(bar.ratio)))
        yield f'<text x="{LABEL_WIDTH - 8}" y="{y + 12}" text-anchor="end">{escape(bar.label)}</text>'
        yield f'<rect x="{left}" y="{y + 2}" width="{max(right - left, 1)}" height="12" fill="#3584c6"/>'
        yield f'<text x="{right + 4}" y="{y + 12}">{"&gt;" * bar.is_lower_bound}{number(bar.ratio)}x</text>'


def draw(path: Path, title: str, bars: Sequence[Bar]) -> None:
    """The scale is logarithmic, and the colours suit light and dark pages."""
    size = f'width="{LABEL_WIDTH + BAR_WIDTH + 40}" height="{TOP + ROW_HEIGHT * len(bars) + 22}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="#777">'
    heading = f'<text x="4" y="16" font-weight="bold">{escape(title)}</text>'
    path.write_text("\n".join([start, heading, *_shapes(bars), "</svg>\n"]))
