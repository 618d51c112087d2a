"""One AI Core running its share of a launch.

Values are computed at once, in program order; the pipes' clocks only decide whether hardware
would have been bound to that order. An instruction's body reaches the core through `work.Work`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from ascend_lab.findings import Rule
from ascend_lab.messages import _, sentences
from ascend_lab.sites import Site
from ascend_lab.spec import rates
from ascend_lab.spec.chips import Chip

from ..runs.record import (
    CONTROL,
    MAX_STEP_VALUES,
    PIPES,
    CoreRun,
    Form,
    Ranges,
    Reservation,
    Snapshot,
    Tally,
)
from . import rules
from .dtypes import DataType
from .enums import HardEvent
from .global_memory import Global
from .language import CPP, name_in
from .memory import GARBAGE, Buffer, Local, LocalMemory
from .pipes import MTE2, Order, S, V
from .rules import Halt

if TYPE_CHECKING:
    from .allocation import Pipe
    from .launch import Launch
    from .queues import Queue

Others = Iterable[tuple[str, Site]]

# Builds a NamedTuple in half the usual time, which matters at a dozen records per tile.
_new = tuple.__new__


class Kind:
    """What the record says of an instruction, whatever its operands."""

    __slots__ = ("name", "pace", "pipe", "role")

    def __init__(self, name: str, pipe: int, role: str, pace: float = 1) -> None:
        self.name, self.pipe, self.role, self.pace = name, pipe, role, pace

    def form(
        self, dtype: str, nbytes: int, elements: int, rows: int, reads: Ranges, writes: Ranges
    ) -> Form:
        sizes = nbytes, elements, rows
        return PIPES[self.pipe], self.name, dtype, *sizes, reads, writes, self.role, self.pace


_BARRIER = Kind("pipe_barrier", S, CONTROL, rates.ISSUE_CYCLES)


class Core:
    # Python finds attributes slowly in an object that has more than 30 of them and no slots.
    __slots__ = (
        "_context", "_filled", "_worked", "absent_unit", "at_end", "atomic", "atomic_dtype",
        "block_idx", "buffers", "chip", "count", "flags", "index", "is_cube", "is_vector", "launch",
        "memories", "order", "pipe", "placed", "queues", "record", "reserved", "room", "seen",
        "site", "state", "steps_left", "sub_block_idx", "task_ratio", "tile",
    )  # fmt: skip

    def __init__(self, launch: Launch, index: int) -> None:
        self.launch, self.index = launch, index
        self.chip: Chip = launch.chip
        self.is_cube, self.block_idx, self.sub_block_idx, self.task_ratio = launch.seat_of(index)
        self.is_vector = not self.is_cube
        self.absent_unit = None  # the unit whose instructions this core passes over
        if launch.run.core_type == "mix" and launch.runs_cube_cores:
            self.absent_unit = "vector" if self.is_cube else "cube"
        self.record = CoreRun(index, unit="cube" if self.is_cube else "vector")
        self.site: Site = launch.run.site  # the front end keeps this at the kernel's line
        self.count = 0  # instructions so far, and so the index of the next
        self.room = launch.instructions_per_core
        self.steps_left = launch.steps_for(index)
        self.order = Order(in_order=(S, V) if launch.auto_sync else (S,))
        # For other cores: the last instruction of each pipe that this one knows to have ended.
        self.seen: np.ndarray | None = None
        self.memories: dict[str, LocalMemory] = {}
        self.placed: dict[tuple[object, ...], Buffer] = {}  # tensors that no queue or TBuf owns
        self.buffers: list[Buffer] = []
        self.reserved: list[Reservation] = []  # the budget, less what has been given back
        self.pipe: Pipe | None = None
        self.queues: list[Queue] = []
        self.flags: dict[tuple[HardEvent, int], tuple[list[int], Site]] = {}
        self.atomic: np.ufunc | None = None  # the ufunc that combines stores with global memory
        self.atomic_dtype: DataType | None = None
        self.state: dict[Any, Any] = {}  # for the front end and libraries such as Matmul
        self.at_end: dict[Callable[[Core], None], None] = {}  # checks for when it has ended
        self.tile = 0
        self._filled: set[object] = set()
        self._worked = False
        self._context = ""

    def memory(self, name: str) -> LocalMemory:
        if name not in self.memories:
            nbytes = getattr(self.chip, f"{name.lower()}_bytes")
            self.memories[name] = LocalMemory(name, self.launch.local_memory(self, name, nbytes))
        return self.memories[name]

    def end(self) -> None:
        """Make the last checks. Then drop what points back here, so that the core is freed now."""
        for check in self.at_end:
            check(self)
        for queue in self.queues:
            queue.check_all_freed()
        self.pipe, self.queues, self.state, self.at_end = None, [], {}, {}
        self._filled.clear()

    def report(
        self, rule: Rule, what: str, others: Others = (), *, fix: str = "", site: Site | None = None
    ) -> None:
        """Report a hazard here. If this returns, go on and do what hardware would."""
        text = _("Core {core}, tile {tile}: {what}")
        if self.absent_unit == "vector":
            text = _("Cube core {core}, tile {tile}: {what}")
        text = text.format(core=self.block_idx, tile=self.tile, what=sentences(what, self._context))
        self.launch.report(rule, text, site or self.site, others, fix)

    def halt(self, rule: Rule, what: str, others: Others = (), *, fix: str = "") -> NoReturn:
        """Report a hazard that hardware does not get past."""
        self.report(rule, what, others, fix=fix)
        raise Halt(what)

    def forbid(self, rule: Rule, what: str, *, fix: str = "") -> None:
        """Halt a C++ kernel. One in Python may rely on getting values here, so it is warned."""
        if self.launch.language == CPP:
            self.halt(rule, what, fix=fix)
        self.report(rules.UNDEFINED, what, fix=fix)

    @contextmanager
    def explaining(self, context: str) -> Iterator[None]:
        """Add a sentence to whatever is reported meanwhile."""
        self._context = context
        try:
            yield
        finally:
            self._context = ""

    def settle(self) -> None:
        """Let every pipe finish before anything more starts."""
        self.order.wait(S, self.order.last.copy())

    def drain(self) -> None:
        """The same, as an instruction of its own."""
        self.settle()
        self.emit(_BARRIER)

    def fill(self, target: object) -> None:
        """Count tiles: a new one starts when `target` is filled again after other work."""
        if self._worked and target in self._filled:
            self._filled.clear()
            self._worked = False
            self.tile += 1
            if not self.tile % 64:
                self.launch.tick()
        self._filled.add(target)

    def emit(
        self,
        kind: Kind,
        dtype: DataType | None = None,
        elements: int = 0,
        rows: int = 1,
        nbytes: int | None = None,
        gm: tuple[str, int, int] | None = None,
        reads: Ranges = (),
        writes: Ranges = (),
        shown: tuple[Local, int] | None = None,
    ) -> int:
        """Record an instruction and return its index. `record.Instruction` has the fields."""
        if nbytes is None:
            nbytes = elements * dtype.size if dtype else 0
        form = kind.form(dtype.name if dtype else "", nbytes, elements, rows, reads, writes)
        if self.steps_left and shown:
            self.show(kind.name, *shown)
        return self.issue(kind.pipe, form, *(gm or ()))

    def issue(
        self, pipe: int, form: Form, argument: str | None = None, start: int = 0, stop: int = 0
    ) -> int:
        """The same, for an instruction whose form is known. A copy names its global elements."""
        index, order = self.count, self.order
        self.count = index + 1
        if order.last[pipe] < 0:
            order.sources = sorted([*order.sources, pipe])
        order.last[pipe] = index
        pending = order.pending[pipe]
        if pipe != MTE2:
            self._worked = True
        if index < self.room:
            notes = self.record.notes
            notes += form, argument, start, stop, self.tile, self.site, len(pending)
            if pending:
                notes += pending.values()
        else:
            pipe_name, op, dtype, nbytes, elements, rows, _reads, _writes, role, pace = form
            key, dropped = (pipe_name, op, dtype, argument or ""), self.record.dropped
            tally = dropped.get(key) or dropped.setdefault(key, Tally(*key, role, pace))
            tally.count += 1
            tally.nbytes += nbytes
            tally.elements += elements
            tally.rows += rows
            if not index % 1024:
                self.launch.tick()
        pending.clear()
        return index

    def show(self, op: str, tensor: Local, count: int) -> None:
        """Keep, for a stepper, the values of the instruction that is about to be issued."""
        if self.count < self.room:
            self.step(op, "", tensor, count, self.count)

    def step(
        self, op: str, queue: str, tensor: Local, count: int = 0, instruction: int | None = None
    ) -> None:
        self.steps_left -= 1
        values = []
        if count:
            count = min(count, MAX_STEP_VALUES)
            values = tensor.values(count).tolist()
            if not tensor.is_valid(count):
                for element in (tensor.states(count) == GARBAGE).nonzero()[0]:
                    values[element] = None
        buffer = tensor.buffer
        start = (tensor.address - buffer.start) // tensor.dtype.size
        row = (op, queue, buffer.name, instruction, start, tuple(values), self.tile, self.site)
        self.record.steps.append(_new(Snapshot, row))

    def report_stale(self, tensor: Local) -> None:
        buffer = tensor.buffer
        what = _("This tensor's buffer, {buffer}, has already been freed.")
        others = [(_("Freed at"), buffer.freed_at or self.site)]
        self.report(rules.FREED_TENSOR, what.format(buffer=buffer.name), others)

    def require_range(self, name: str, value: int, low: int, high: int) -> None:
        if not low <= value <= high:
            what = _("{name} is {value}, but it must be from {low} to {high}.")
            what = what.format(name=name, value=value, low=low, high=high)
            self.halt(rules.INSTRUCTION_PARAMETER, what)

    def refuse_dtype(self, op: str, dtype: DataType, allowed: Iterable[DataType]) -> NoReturn:
        what = _("{op} does not take {dtype}. It takes: {allowed}.")
        names = ", ".join(map(str, allowed))
        op = name_in(self.launch.language, op)
        self.halt(rules.KERNEL_DTYPE, what.format(op=op, dtype=dtype, allowed=names))

    def require_same_dtype(self, op: str, *tensors: Local | Global) -> None:
        if any(tensor.dtype is not tensors[0].dtype for tensor in tensors):
            what = _("{op} needs operands of one data type, but they are {found}.")
            found = ", ".join(tensor.dtype.name for tensor in tensors)
            op = name_in(self.launch.language, op)
            self.halt(rules.KERNEL_DTYPE, what.format(op=op, found=found))
