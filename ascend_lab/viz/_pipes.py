"""When each pipe of a core is busy, by the cost model."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..kernel.runs.cost import CoreTiming, Timing
from ..kernel.runs.record import CoreRun
from ..kernel.runs.run import KernelRun
from ..messages import N_, _, sentences
from ..recording.record import Trace
from ..spec import rates
from ._axes import draw_axis, round_values
from ._canvas import BLUE, GREEN, GREY, INK, MUTED, ORANGE, PANEL, WHITE, Canvas, Point, Tone
from ._picture import Picture, stack
from ._runs import core_of, kernel_run, stopped
from ._steps import named, notice
from ._text import fit, measure, time_text

_WIDTH, _LANE, _METER = 520, 38, 70
_MOST_TILES, _MOST_BOXES, _MOST_RUNS = 12, 240, 4
# In the order in which data passes through them.
_PIPES = {
    "S": (N_("scalar"), GREY),
    "MTE2": (N_("copy in"), BLUE),
    "MTE1": (N_("L1 to L0"), BLUE),
    "M": (N_("cube"), GREEN),
    "FIX": (N_("out of L0C"), BLUE),
    "V": (N_("vector"), GREEN),
    "MTE3": (N_("copy out"), BLUE),
}


def pipes(
    run: KernelRun | Trace | Mapping[str, KernelRun | Trace],
    core: int | Sequence[int] | None = None,
) -> Picture:
    """The modelled timeline of one core's pipes, tile by tile; by default, the slowest core's.

    A list of cores, or a dict from names to runs, is drawn on one time axis.
    """
    if not isinstance(run, Mapping):
        run = kernel_run(run)
        cores = _cores(run, core)
        # Alone, a run is enlarged to its first few tiles.
        ends = (
            max(run.timing.per_core[at].ends_us[: _count_shown(run.per_core[at])], default=0)
            for at in cores
        )
        return _draw(run, run.name, cores, max(ends, default=0), whole=False)
    runs = {name: kernel_run(each) for name, each in named(run, "run", _MOST_RUNS).items()}
    end = max(each.duration_us for each in runs.values())
    return stack(*(_draw(each, name, _cores(each, core), end, True) for name, each in runs.items()))


def _cores(run: KernelRun, core: int | Sequence[int] | None) -> list[int]:
    if not any(record.instructions for record in run.per_core):
        return []
    if core is None:
        return [max(range(len(run.per_core)), key=lambda at: run.timing.per_core[at].end_us)]
    cores = list(core) if isinstance(core, Sequence) else [core]
    if not 0 < len(cores) <= _MOST_RUNS:
        raise ValueError(_("Name 1 to {most} cores.").format(most=_MOST_RUNS))
    return [core_of(run, each).index for each in cores]


def _draw(run: KernelRun, name: str, cores: list[int], end: float, whole: bool) -> Picture:
    """The axis runs to `end`. A `whole` run begins at its launch, so that start-up counts."""
    if not cores:
        return notice(name, sentences(_("The kernel ran no instructions."), stopped(run)))
    timing: Timing = run.timing
    origin = 0.0 if whole else timing.startup_us
    length = (end or timing.duration_us) - origin or 1
    canvas, y = Canvas(), 0.0
    for core in cores:
        record, times = run.per_core[core], timing.per_core[core]
        lanes, top = _lanes(record, times, origin, length), y
        crowded = any(len(boxes) > _WIDTH / 8 for boxes in lanes.values())
        crowded = whole and (crowded or record.tiles > (times.end_us / length) * _WIDTH / 8)
        heading = _("Core {core}; each box is numbered by its tile")
        if crowded:
            heading = _("Core {core}; too many tiles to draw: height shows how busy a pipe is")
        canvas.text(0, y - 14, heading.format(core=record.index), MUTED)
        canvas.text(_WIDTH + 20, y - 14, _("busy"), MUTED)
        for pipe, (job, tone) in _PIPES.items():
            slowest = pipe == timing.bottleneck
            only_issues = pipe == "S" and not lanes[pipe] and not slowest
            elsewhere = len(cores) > 1 and not times.busy_us[pipe]
            if pipe not in timing.utilisation or only_issues or elsewhere:
                continue
            canvas.text(-10, y + 9, pipe, anchor="end", bold=True)
            canvas.text(-10, y + 24, _(job), MUTED, anchor="end")
            canvas.box(0, y, _WIDTH, _LANE - 6, PANEL._replace(line="none"), role="lane")
            if crowded:
                _draw_load(canvas, y, _load(record, times, pipe, length), tone, pipe)
            else:
                _draw_boxes(canvas, y, lanes[pipe], tone, pipe)
            _draw_meter(canvas, y, timing.utilisation[pipe], slowest)
            y += _LANE
        if whole:
            _draw_span(canvas, 0, timing.startup_us / length, top, y, _("start-up"))
            if record.dropped:
                known = max(times.ends_us, default=timing.startup_us) / length
                _draw_span(canvas, known, times.end_us / length, top, y, _("not recorded"))
            x = timing.duration_us / length * _WIDTH
            canvas.line([(x, top - 4), (x, y)], INK, dashed=True, role="end")
        y += 28
    ticks = [(at * _WIDTH / length, f"{at:g}") for at in round_values(0, length, 7) if at <= length]
    label = _("modelled µs since the launch") if whole else _("modelled µs since start-up")
    draw_axis(canvas, 0, _WIDTH, y - 28, ticks, label)
    # Pictures that stand above each other keep their axes in line.
    canvas.left = -10 - max(measure(_(job)) for job, _tone in _PIPES.values())

    title = _("{name}: {time} modelled; the busiest pipe is {pipe} ({job})").format(
        name=fit(name, 260),
        time=time_text(timing.duration_us),
        pipe=timing.bottleneck,
        job=_(_PIPES[timing.bottleneck][0]),
    )
    if whole:
        return canvas.picture(title, stopped(run), f"{title}.")
    part = _("This is the start of the core's work; it ends after {time}.")
    cut = any(_count_shown(run.per_core[at]) < run.per_core[at].count for at in cores)
    last = max(timing.per_core[at].end_us for at in cores)
    caption = sentences(
        _limit(run),
        part.format(time=time_text(last)) if cut else "",
        _("Busy is the mean over all cores, from start-up to the end."),
        stopped(run),
    )
    return canvas.picture(title, caption)


def _draw_span(
    canvas: Canvas, start: float, stop: float, top: float, bottom: float, label: str
) -> None:
    """A part of the axis, given in fractions, in which there is no instruction to draw."""
    place = (start * _WIDTH, top, max(stop - start, 0) * _WIDTH, max(bottom - top - 6, 0))
    canvas.box(*place, GREY, label, hatch=True, radius=0, role="span")


def _count_shown(core: CoreRun) -> int:
    """How many instructions can be told apart: those of the first few tiles."""
    first = core.instructions[:_MOST_BOXES]
    return sum(item.tile < first[0].tile + _MOST_TILES for item in first)


def _lanes(
    core: CoreRun, times: CoreTiming, origin: float, length: float
) -> dict[str, list[tuple[float, float, int]]]:
    """For each pipe, (left, right, tile) of its boxes. Those of a tile that touch are joined."""
    lanes: dict[str, list[tuple[float, float, int]]] = defaultdict(list)
    for item, start, end in zip(core.instructions, times.starts_us, times.ends_us):
        left, right = (start - origin) * _WIDTH / length, (end - origin) * _WIDTH / length
        if left >= _WIDTH - 0.01:
            continue
        lane = lanes[item.pipe]
        if (
            lane
            and left - lane[-1][1] < 1
            and (lane[-1][2] == item.tile or right - lane[-1][0] < 4)
        ):
            left = lane.pop()[0]
        lane.append((left, min(right, _WIDTH), item.tile))
    return lanes


def _draw_boxes(
    canvas: Canvas, y: float, boxes: list[tuple[float, float, int]], tone: Tone, pipe: str
) -> None:
    for left, right, tile in boxes:
        # Every other tile is paler, so that the eye can follow one from pipe to pipe.
        shade = tone._replace(fill="#fff") if tile % 2 else tone
        place = (left, y + 3, max(right - left, 1), _LANE - 12)
        canvas.box(*place, shade, str(tile), radius=2, role=f"work {pipe}")


def _load(core: CoreRun, times: CoreTiming, pipe: str, length: float) -> list[tuple[float, float]]:
    """For equal parts of the recorded time: the x where each begins, and the pipe's busy share."""
    spans = zip(core.instructions, times.starts_us, times.ends_us)
    own = np.array([(start, end) for item, start, end in spans if item.pipe == pipe]).reshape(-1, 2)
    first, last = min(times.starts_us, default=0), max(times.ends_us, default=0)
    edges = np.linspace(first, last, math.ceil((last - first) / length * _WIDTH / 40) + 1)
    busy = [np.ptp(own.clip(start, end), axis=1).sum() for start, end in zip(edges, edges[1:])]
    shares = np.minimum(busy / np.diff(edges), 1).tolist()
    return list(zip((edges * _WIDTH / length).tolist(), [*shares, 0.0]))


def _draw_load(
    canvas: Canvas, y: float, load: list[tuple[float, float]], tone: Tone, pipe: str
) -> None:
    floor, room = y + _LANE - 9, _LANE - 12
    outline: list[Point] = []
    for x, share in load:
        outline += [(x, outline[-1][1] if outline else floor), (x, floor - room * share)]
    canvas.line(outline, tone.line, fill=tone.fill, role=f"load {pipe}")


def _draw_meter(canvas: Canvas, y: float, part: float, slowest: bool) -> None:
    x, top = _WIDTH + 20, y + (3 if slowest else 10)
    colour = ORANGE.line if slowest else GREY.line
    canvas.box(x, top, _METER, 12, WHITE, radius=0)
    canvas.box(x, top, _METER * min(part, 1), 12, Tone(colour, colour), radius=0, role="meter")
    text = f"{part:.0%}"
    canvas.text(
        x + _METER + 6, top + 6, text, colour if slowest else INK, bold=slowest, role="busy"
    )
    if slowest:
        canvas.text(x, top + 23, _("bottleneck"), colour, bold=True, role="bottleneck")


def _limit(run: KernelRun) -> str:
    timing = run.timing
    text = _("Start-up, which is not drawn, takes {time}: {part:.0%} of the whole.")
    part = timing.startup_us / timing.duration_us
    startup = text.format(time=time_text(timing.startup_us), part=part)
    # Each core adds to start-up, and once memory is saturated it adds nothing to the speed.
    for_cores = rates.startup_us(run.cores) - rates.startup_us(1)
    spare = timing.limit in ("memory", "start-up") and for_cores > 0.1 * timing.duration_us
    return sentences(
        _("The memory that all cores share is the limit: moving fewer bytes helps.")
        * (timing.limit == "memory"),
        startup,
        _("It grows with the number of cores, so fewer cores may finish sooner.") * spare,
    )
