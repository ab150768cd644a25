"""A page that plots how two runs' difference grows, with no scripts and nothing to fetch."""

from __future__ import annotations

import html
import math
from importlib import resources

from ..base.text import plain
from .parting import Parting
from .tolerance import Comparison, Point

WIDTH, HEIGHT = 880, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 20, 15, 50
LOWEST_POWER = -18  # an error of 0 is drawn there, and one that is not finite at the top
HIGHEST_POWER = 1
MOST_POINTS = 400


def _text(words: str) -> str:
    return html.escape(plain(words))


def _y(error: float) -> float:
    power = min(max(math.log10(error), LOWEST_POWER), HIGHEST_POWER) if error else LOWEST_POWER
    return TOP + (HIGHEST_POWER - power) / (HIGHEST_POWER - LOWEST_POWER) * (HEIGHT - TOP - BOTTOM)


def _x(position: int, count: int) -> float:
    return LEFT + (position + 0.5) / count * (WIDTH - LEFT - RIGHT)


def _shown(points: list[Point], first: int | None) -> list[int]:
    """The worst of each stretch stands for it."""
    length = math.ceil(len(points) / MOST_POINTS)
    stretches = (range(at, min(at + length, len(points))) for at in range(0, len(points), length))
    worst = {max(stretch, key=lambda i: points[i].difference.error) for stretch in stretches}
    return sorted(worst if first is None else worst | {first})


def _axes(count: int) -> list[str]:
    parts = []
    for power in range(LOWEST_POWER, HIGHEST_POWER, 3):
        y, label = _y(10.0**power), "0" if power == LOWEST_POWER else f"1e{power}"
        parts.append(f'<path class="grid" d="M{LEFT} {y:.1f}H{WIDTH - RIGHT}"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y + 4:.1f}" text-anchor="end">{label}</text>')
    for position in sorted({round(share * (count - 1) / 4) for share in range(5)}):
        place = f'x="{_x(position, count):.1f}" y="{HEIGHT - BOTTOM + 20}"'
        parts.append(f'<text {place} text-anchor="middle">{position + 1:,}</text>')
    middle = f'x="{(LEFT + WIDTH) / 2}" y="{HEIGHT - 8}" text-anchor="middle"'
    upright = f'transform="translate(14 {HEIGHT / 2}) rotate(-90)" text-anchor="middle"'
    return [
        *parts,
        f"<text {middle}>operations compared</text><text {upright}>relative error</text>",
    ]


def _dot(point: Point, x: float, is_first: bool) -> str:
    stack = point.step.place.stack[:1]
    words = [Parting("", point.step).operation, *stack, point.array, point.difference.words]
    look = "first" if is_first else "far" if point.is_too_far else "near"
    place = f'cx="{x:.1f}" cy="{_y(point.difference.error):.1f}" r="{7 if is_first else 3}"'
    title = _text("\n".join(filter(None, words)))
    return f'<circle class="{look}" {place}><title>{title}</title></circle>'


def _chart(points: list[Point]) -> str:
    first = next((i for i, point in enumerate(points) if point.is_too_far), None)
    shown = {i: _x(i, len(points)) for i in _shown(points, first)}
    line = " ".join(f"{x:.1f},{_y(points[i].difference.error):.1f}" for i, x in shown.items())
    parts = [*_axes(len(points)), f'<polyline points="{line}"/>']
    allowed = {point.allowed for point in points if point.difference.error} or {points[0].allowed}
    for y in map(_y, sorted(filter(None, allowed))):
        parts.append(f'<path class="limit" d="M{LEFT} {y:.1f}H{WIDTH - RIGHT}"/>')
        parts.append(f'<text x="{LEFT + 6}" y="{y - 6:.1f}">tolerance</text>')
    parts += [_dot(points[i], x, i == first) for i, x in shown.items()]
    label = "The relative error of each operation's worst output"
    opening = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}">'
    return "".join([opening, *parts, "</svg>"])


def render(names: list[str], comparison: Comparison, report: list[str]) -> str:
    style = resources.files("shakedown.reports").joinpath("report.css").read_text()
    text = _text("\n".join(report))
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shakedown: where two runs part</title>
<style>{style}</style>
<h1>{_text(" against ".join(names))}</h1>
<pre>{text}</pre>
{_chart(comparison.points) if comparison.points else ""}
<p>Each dot is an operation's worst array. Point at one for its line and its values. Late
operations are compared by sums, in which one element counts for less.</p>
</html>
"""
