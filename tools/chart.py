"""Draws speed-ups as an SVG bar chart on a logarithmic scale."""

from __future__ import annotations

import math
from dataclasses import dataclass
from html import escape

WIDTH, LEFT, RIGHT, TOP = 760, 270, 690, 76
PITCH, BAR, GAP = 17, 12, 12
INK, FAINT, RULE, FASTER, SLOWER = "#1f2328", "#59636e", "#d1d9e0", "#2a78c6", "#c4552b"


@dataclass(frozen=True)
class Bar:
    row: str
    graph: str
    speedup: float
    target: float | None


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def upright(x: float, top: float, bottom: float, style: str) -> str:
    return f'<line x1="{x:.1f}" x2="{x:.1f}" y1="{top}" y2="{bottom}" {style}/>'


def draw(bars: list[Bar], caption: str) -> str:
    """Bars start at 1x, so a slowdown points left. A tick marks a bar's target."""
    values = [1, 10, *(bar.speedup for bar in bars), *(bar.target or 1 for bar in bars)]
    low, high = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))

    def place(value: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(value) - low) / (high - low)

    marks = []
    y = TOP
    for row in dict.fromkeys(bar.row for bar in bars):
        marks.append(text(16, y + 10, row, 'font-weight="bold"'))
        for bar in (bar for bar in bars if bar.row == row):
            start, end = sorted((place(1), place(bar.speedup)))
            colour = FASTER if bar.speedup >= 1 else SLOWER
            marks += [
                text(LEFT - 8, y + 10, bar.graph, f'text-anchor="end" fill="{FAINT}"'),
                (
                    f'<rect class="bar" x="{start:.1f}" y="{y}" width="{end - start:.1f}" '
                    f'height="{BAR}" fill="{colour}"/>'
                ),
            ]
            if bar.target:
                style = f'class="target" stroke="{INK}" stroke-width="2"'
                marks.append(upright(place(bar.target), y - 2, y + BAR + 2, style))
            digits = 0 if bar.speedup >= 10 else 1 if bar.speedup >= 1 else 2
            marks.append(
                text(WIDTH - 16, y + 10, f"{bar.speedup:.{digits}f}x", 'text-anchor="end"')
            )
            y += PITCH
        y += GAP

    grid = []
    for power in range(low, high + 1):
        x = place(10.0**power)
        grid.append(upright(x, TOP - 6, y - GAP, f'stroke="{RULE}"'))
        grid.append(text(x, TOP - 11, f"{10.0**power:g}x", f'text-anchor="middle" fill="{FAINT}"'))
    title = "Speed-up of a warm call, with the result on the host (ticks: targets)"
    return "\n".join(
        [
            (
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y}" '
                f'width="{WIDTH}" font-family="sans-serif" font-size="12" fill="{INK}">'
            ),
            f'<rect width="{WIDTH}" height="{y}" fill="white"/>',
            text(16, 24, title, 'font-size="15" font-weight="bold"'),
            text(16, 42, caption, f'fill="{FAINT}"'),
            *grid,
            *marks,
            "</svg>\n",
        ]
    )
