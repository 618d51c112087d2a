"""The timeline: a lane for the host and one for each stream."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ..messages import N_, _, sentences
from ..recording.clock import FETCH_US, ISSUE_US
from ..recording.record import HOST, Step, Task, Trace
from ._axes import draw_axis
from ._canvas import BLUE, GREEN, GREY, MUTED, ORANGE, PANEL, PURPLE, RED, WHITE, WIDTH, Canvas, Key
from ._picture import Picture, stack
from ._steps import check_trace, named, not_shown, notice, quote_step, step_index, step_title
from ._text import fit, measure, time_text
from ._timescale import CALL_WIDTH, END, ISSUED, START, TimeScale, even_ticks

_MOST_LANES, _MOST_TRACES = 9, 4
_MOST_LABELLED = 70  # tasks; beyond this, a lane shows only when it was busy
_BAR, _PITCH = 40, 66  # a bar's height, and the distance from lane to lane
_RIGHT = WIDTH - 22

_OPERATOR = Key(N_("operator"), GREEN)
_MOVE = Key(N_("copy or fill"), BLUE)
_EVENT = Key(N_("event"), PURPLE)
_WAIT = Key(N_("waiting"), GREY, hatch=True)
_OTHER = Key(N_("other host work"), GREY)
_CALLS = Key(N_("queuing tasks"), ORANGE)
_LOOKS = {
    "operator": _OPERATOR,
    "copy": _MOVE,
    "memset": _MOVE,
    "record": _EVENT,
    "reset": _EVENT,
    "wait": _WAIT,
    "sync": _WAIT,
}
_VERBS = {
    "copy": N_("copy"),
    "memset": N_("fill"),
    "record": N_("record"),
    "reset": N_("reset"),
    "wait": N_("wait"),
    "sync": N_("wait"),
    "view": N_("view"),
    "free": N_("free memory"),
}


def timeline(
    trace: Trace | Mapping[str, Trace],
    step: int | None = None,
    marked: Iterable[int] = (),
    *,
    names: Mapping[object, str] | None = None,
    labels: Mapping[int, object] | None = None,
) -> Picture:
    """What ran when, on the host and on each stream, in modelled time.

    With `step`, an index into `trace.steps`, it shows what the host knows after that call.
    The tasks whose ids are in `marked` are flagged, as are those of the trace's findings.
    `names` gives streams their names and order, and `labels` puts a short text on tasks, by id.
    A dict from names to traces is drawn on one even time axis.
    """
    traces = named(trace, "trace", _MOST_TRACES) if isinstance(trace, Mapping) else {"": trace}
    for each in traces.values():
        check_trace(each)
    for argument, given in (("names", names), ("labels", labels)):
        if not isinstance(given or {}, Mapping):
            raise TypeError(_("{name} must be a dict from names to values.").format(name=argument))
    style = _Style(
        {str(lane): _(str(name)) for lane, name in (names or {}).items()},
        {task: fit(str(text), 60) for task, text in (labels or {}).items()},
        max(each.duration_us for each in traces.values()) if isinstance(trace, Mapping) else 0,
    )
    marked, last = set(marked), list(traces)[-1]
    return stack(
        *(_draw(each, name, step, marked, style, name == last) for name, each in traces.items())
    )


class _Style(NamedTuple):
    names: Mapping[str, str] = {}  # of lanes
    labels: Mapping[int, str] = {}  # of tasks
    span: float = 0  # the length of an axis that several traces share


def _draw(
    trace: Trace, name: str, step: int | None, marked: set[int], style: _Style, last: bool
) -> Picture:
    index = None if step is None else step_index(trace, step)
    if not trace.tasks:
        empty = _("This trace has no copy, operator or wait to show.")
        return notice(name or _("Timeline"), empty)
    canvas, time = Canvas(), time_text(trace.duration_us)
    title = _("Timeline: {time} in all (modelled)").format(time=time)
    if name:
        title = _("{name}: {time} in all (modelled)").format(name=fit(name, 300), time=time)
    if index is not None:
        title = step_title(trace, index)
        quote_step(canvas, trace, index)
    lanes = _Lanes(canvas, trace.tasks, {*marked, *_at_fault(trace)}, style)
    if index is not None:
        lanes.stop_after(trace.steps[: index + 1])
    caption = lanes.draw(legend=last)
    if index is None:
        for text in list(dict.fromkeys(f"[{f.rule}] {f.what}" for f in trace.findings))[:3]:
            canvas.paragraph(0, canvas.bottom + 10, fit(text, 3 * WIDTH), WIDTH, RED.line)
    return canvas.picture(title, sentences(caption, not_shown(trace.dropped)), lanes.describe())


def excerpt(trace: Trace, marked: Collection[int]) -> Picture | None:
    """The marked tasks and the few before each, for a diagnostic card."""
    places = [place for place, task in enumerate(trace.tasks) if task.id in marked]
    near = sorted({near for place in places for near in range(max(place - 3, 0), place + 1)})
    if not near:
        return None
    canvas = Canvas()
    lanes = _Lanes(canvas, [trace.tasks[place] for place in near], marked, _Style())
    lanes.draw(legend=False)
    return canvas.picture(_("The tasks involved"), description=lanes.describe())


def _at_fault(trace: Trace) -> list[int]:
    """A kernel's finding marks its own instructions, which are not tasks."""
    on_host = (finding for finding in trace.findings if isinstance(finding.record, Trace))
    return [task for finding in on_host for task in finding.marked]


def _with_blocked_time(tasks: Iterable[Task]) -> list[Task]:
    """A stream's wait is drawn from the moment that it holds the stream up."""
    free_at: dict[str, float] = {}
    result = []
    for task in tasks:
        if task.kind == "wait":
            reached = max(free_at.get(task.lane, 0.0), task.issued_us + FETCH_US)
            if reached < task.start_us:
                task = Task(**{**vars(task), "start_us": reached})
        free_at[task.lane] = task.end_us
        result.append(task)
    return result


def _labels(task: Task) -> tuple[str, str]:
    """A task's label, and a shorter one for a crowded lane."""
    if task.kind not in _VERBS:
        return fit(task.name, 170), fit(task.name.removeprefix("aclnn"), 60)
    verb = _(_VERBS[task.kind])
    if task.kind == "copy":
        return f"{verb} {task.detail}".strip(), task.detail
    return verb, verb


def _note(task: Task) -> str:
    """The second line of a task's bar."""
    if task.kind in ("record", "reset", "wait", "sync") and task.detail:
        return task.detail
    return time_text(task.duration_us) if task.duration_us else ""


class _Lanes:
    """Draws tasks on their lanes, with the axis and the legend below."""

    def __init__(
        self, canvas: Canvas, tasks: Sequence[Task], marked: Collection[int], style: _Style
    ) -> None:
        self.canvas, self.marked, self.style = canvas, marked, style
        order = {lane: row for row, lane in enumerate(style.names)}
        streams = {task.lane for task in tasks} - {HOST}
        at_fault = {task.lane for task in tasks if task.id in marked}
        kept = sorted(streams, key=lambda lane: (lane not in at_fault, len(lane), lane))
        kept = kept[: _MOST_LANES - 1]
        kept.sort(key=lambda lane: (order.get(lane, len(order)), len(lane), lane))
        names = [HOST, *kept]
        self.hidden_lanes = len(streams) + 1 - len(names)
        self.top = {lane: row * _PITCH for row, lane in enumerate(names)}
        self.tasks = _with_blocked_time(task for task in tasks if task.lane in self.top)
        self.shown = self.tasks
        self.step: Step | None = None
        self.left = max(measure(self._name(lane), bold=True) for lane in names) + 22
        if style.span:  # room for any name, so that the traces' axes are in line
            self.left = (
                max(
                    measure(fit(name, 130, bold=True), bold=True)
                    for name in ["stream#000", *style.names.values()]
                )
                + 22
            )

    def stop_after(self, steps: Sequence[Step]) -> None:
        """Show only what `steps` issued. The axis stays, so that nothing jumps between steps."""
        self.step = steps[-1]
        newest = max((task for step in steps for task in step.tasks), default=-1)
        self.shown = [task for task in self.tasks if task.id <= newest]

    def draw(self, legend: bool = True) -> str:
        """Returns the caption."""
        for lane, y in self.top.items():
            band = PANEL._replace(line="none")
            self.canvas.box(self.left - 10, y - 4, WIDTH - self.left + 10, _BAR + 8, band)
            self.canvas.text(0, y + _BAR / 2, self._name(lane), bold=True, role="lane")
        scale = self._scale()
        label = _("modelled time")
        if scale is None:
            ticks = self._draw_busy_times()
            caption = _("{count} tasks, too many to label: a lane is filled where it is busy.")
        else:
            self._draw_tasks(scale)
            ticks = scale.ticks()
            caption = _(
                "A thin mark is a call that queues a task; its line leads to that task. "
                "An arrow ends a wait."
            )
            caption *= not self.style.span or legend
            if scale.stretched:
                label = _("modelled time (uneven: short tasks are widened)")
        axis = max(self.top.values()) + _BAR + 14
        draw_axis(self.canvas, self.left, _RIGHT, axis, ticks, label)
        if legend:
            self.canvas.legend(self._keys(crowded=scale is None))
        caption = caption.format(count=len(self.tasks)) if len(self.top) > 1 or not scale else ""
        if self.hidden_lanes:
            more = _("{count} more streams are not shown.").format(count=self.hidden_lanes)
            return sentences(caption, more)
        return caption

    def describe(self) -> str:
        return " ".join(
            f"{self._name(lane)}: "
            + ", ".join(islice((task.name for task in self.shown if task.lane == lane), 12))
            + "."
            for lane in self.top
        )

    def _name(self, lane: str) -> str:
        return fit(self.style.names.get(lane, _("host") if lane == HOST else lane), 130, bold=True)

    def _is_pending(self, task: Task) -> bool:
        if self.step is None or task.lane == HOST:
            return False
        return task.position > self.step.finished.get(task.lane, 0)

    def _scale(self) -> TimeScale | None:
        """The scale with the fullest labels that fit, or None if even slivers do not."""
        if len(self.tasks) > _MOST_LABELLED:
            return None
        choices: list[Callable[[Task], float]] = [
            lambda task: max(measure(_labels(task)[0]), min(measure(_note(task)), 80)) + 12,
            lambda task: measure(_labels(task)[1]) + 8,
            lambda task: measure(_labels(task)[1]) + 8 if task.flops or task.nbytes else 8,
            lambda task: 24 if task.id in self.marked else 6,
        ]
        for width in choices:
            widths = {task.id: width(task) for task in self.tasks}
            for task, label in self.style.labels.items():
                widths[task] = max(widths.get(task, 0), measure(label) + 5)
            scale = TimeScale(self.tasks, widths, self.left, _RIGHT, self.style.span)
            if scale.fits:
                return scale
        return None

    def _draw_tasks(self, scale: TimeScale) -> None:
        canvas = self.canvas
        # Lines come first, so that they pass behind the bars and never through a label.
        by_id = {task.id: task for task in self.shown}
        for task in self.shown:
            if task.lane != HOST:
                self._draw_call(task, scale)
        # Only a lane's first wait for a task gets an arrow: later ones add no order.
        waits = {(id_, task.lane): task for task in reversed(self.shown) for id_ in task.after}
        for (awaited, _lane), task in waits.items():
            if awaited in by_id:
                self._draw_wait(by_id[awaited], task, scale)
        for task in self.shown:
            self._draw_bar(task, scale.x(task, START), scale.x(task, END))
        for task in self.shown:
            if task.id in self.marked:
                middle = (scale.x(task, START) + scale.x(task, END)) / 2
                canvas.badge(middle, self.top[task.lane] - 7, "!", RED.line)

    def _draw_call(self, task: Task, scale: TimeScale) -> None:
        """The short call on the host's lane, and a link to where its task starts."""
        is_new = self.step is not None and task.id in self.step.tasks
        tone = ORANGE if is_new else _LOOKS.get(task.kind, _OTHER).tone
        left, top = scale.x(task, ISSUED), self.top[task.lane]
        turn = (left + CALL_WIDTH / 2, top - _PITCH + _BAR)
        colour, width = (ORANGE.line, 2) if is_new else (WHITE.line, 1)
        if turn[1] > _BAR:
            self.canvas.line([(turn[0], _BAR), turn], colour, width=width)
        self.canvas.curve(turn, (scale.x(task, START) + 3, top), colour, width=width, role="link")
        self.canvas.box(left, 0, CALL_WIDTH, _BAR, tone, heavy=is_new, radius=2, role="call")

    def _draw_bar(self, task: Task, left: float, right: float) -> None:
        look, y, width = _LOOKS.get(task.kind, _OTHER), self.top[task.lane], max(right - left, 1)
        pending, marked = self._is_pending(task), task.id in self.marked
        tone = look.tone._replace(fill="#fff") if pending else look.tone
        self.canvas.box(
            left,
            y,
            width,
            _BAR,
            tone._replace(line=RED.line) if marked else tone,
            hatch=look.hatch,
            dashed=pending,
            heavy=marked,
            role="task" + " pending" * pending + " marked" * marked,
        )
        texts = list(_labels(task))
        if own := self.style.labels.get(task.id):
            texts = [*(f"{text} {own}" for text in texts), own]
        label = next((text for text in texts if measure(text) <= width - 4), "")
        note = self.style.names.get(_note(task), _note(task))  # a wait names its stream
        note = note if label and measure(note) <= width - 4 else ""
        middle = left + width / 2
        self.canvas.text(middle, y + (12 if note else _BAR / 2), label, anchor="middle")
        self.canvas.text(middle, y + 28, note, MUTED, anchor="middle")

    def _draw_wait(self, awaited: Task, waiting: Task, scale: TimeScale) -> None:
        """An arrow from the end of what was waited for to the end of the wait."""
        source, target = self.top[awaited.lane], self.top[waiting.lane]
        if source != target:
            start = (scale.x(awaited, END), source + _BAR * (source < target))
            end = (scale.x(waiting, END), target + _BAR * (source > target))
            # Run along the gap between lanes, clear of other bars.
            gap = start[1] + (-9 if source > target else 9)
            bends = [(start[0], gap), (end[0], gap)]
            self.canvas.arrow([start, *bends, end], PURPLE.line, width=2, role="wait")

    def _draw_busy_times(self) -> list[tuple[float, str]]:
        origin = min(task.issued_us for task in self.tasks)
        span = self.style.span or max(task.end_us for task in self.tasks) - origin
        pixels_per_us = (_RIGHT - self.left) / (span or 1)
        runs: dict[tuple[str, Key], list[tuple[float, float, str]]] = defaultdict(list)
        flags: dict[tuple[str, int], float] = {}
        gap = 1 if len(self.tasks) < 300 else 6  # pixels; a shorter pause is not drawn

        def busy(lane: str, look: Key, start_us: float, duration_us: float, own: str = "") -> float:
            left = self.left + (start_us - origin) * pixels_per_us
            right = left + max(duration_us * pixels_per_us, 1)
            row = runs[lane, look]
            if own and measure(own) + 2 > right - left:
                own = ""
            if not row or left > row[-1][1] + gap or own or row[-1][2]:
                row.append((left, right, own))
            elif right > row[-1][1]:
                row[-1] = (row[-1][0], right, "")
            return left

        for task in self.shown:
            if task.lane != HOST:  # with many small tasks, this is what the device waits for
                busy(HOST, _CALLS, task.issued_us, ISSUE_US)
            look, own = _LOOKS.get(task.kind, _OTHER), self.style.labels.get(task.id, "")
            left = busy(task.lane, look, task.start_us, task.duration_us, own)
            if task.id in self.marked:
                flags[task.lane, int(left // 24)] = left // 24 * 24 + 12
        for lane, y in self.top.items():
            # Each kind of task has a strip of its own, so that none hides another.
            looks = sorted(look for owner, look in runs if owner == lane)
            for strip, look in enumerate(looks):
                height = _BAR / len(looks)
                for left, right, own in runs[lane, look]:
                    place = (left, y + strip * height, right - left, height)
                    label = (own or _(look.label)) if height >= 13 else ""
                    self.canvas.box(*place, look.tone, label, radius=0, role="busy")
        for (lane, _slot), x in flags.items():
            self.canvas.badge(x, self.top[lane] - 7, "!", RED.line)
        return even_ticks(span, self.left, _RIGHT)

    def _keys(self, crowded: bool) -> list[Key]:
        if self.step is not None:
            return [
                Key(_("queued: the host cannot assume it is done"), WHITE, dashed=True),
                Key(_("known to be finished"), GREEN),
            ]
        kinds = dict.fromkeys([task.kind for task in self.tasks])
        looks = dict.fromkeys(_LOOKS.get(kind, _OTHER) for kind in kinds)
        if crowded and len(self.top) > 1:
            looks[_CALLS] = None
        return [look._replace(label=_(look.label)) for look in looks]
