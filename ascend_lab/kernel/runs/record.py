"""What one launch of a kernel did on the modelled AI Cores.

The record holds facts and order, never times: `cost` works those out when asked.
It is bounded. Each core keeps its first instructions and tallies the rest, so totals are exact.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import numpy as np

from ascend_lab.sites import Line, Site

# S runs scalar code and issues the rest. MTE2 loads from global memory (GM), V computes in the
# Unified Buffer (UB) and MTE3 stores. MTE1 feeds the cube, M is the cube, and FIX empties it.
PIPES = ("S", "MTE2", "V", "MTE3", "MTE1", "M", "FIX")

# What an instruction is for. Loads and stores reach global memory; a move does no arithmetic.
LOAD, STORE, MOVE, COMPUTE, CONTROL = "load", "store", "move", "compute", "control"

# A run keeps about this many instructions, shared equally between its cores.
MAX_INSTRUCTIONS = 40_000
# A run keeps this many `Write`s per argument; later ones are merged where they touch.
MAX_WRITES = 20_000
# Every core keeps steps if no array is longer than this; otherwise only core 0 does.
SMALL_RUN_ELEMENTS = 4096
MAX_STEPS_PER_CORE = 240
MAX_STEP_VALUES = 256


class GmRange(NamedTuple):
    """Elements `start:stop` of an array argument. With gaps, from the first row to the last."""

    argument: str
    start: int
    stop: int


class LocalRange(NamedTuple):
    """Bytes `start:stop` of a local buffer, counted from the start of that buffer."""

    buffer: str
    start: int
    stop: int


Ranges = tuple[LocalRange, ...]


class Instruction(NamedTuple):
    """One instruction. A pipe runs its own in order; `after` orders it with other pipes.

    The scalar unit issues in order, so when an "S" instruction waits, all later ones do.
    """

    pipe: str
    op: str  # pyasc's name: "data_copy", "add", "get_value", "pipe_barrier", ...
    dtype: str  # NumPy's name for the widest operand type; "" if it has none
    nbytes: int  # bytes copied; for a computation, the bytes of its widest operand
    elements: int  # for "M", multiply-adds
    rows: int  # the separate blocks of a copy
    gm: GmRange | None  # of a load or a store
    reads: tuple[LocalRange, ...]
    writes: tuple[LocalRange, ...]
    after: tuple[int, ...]  # indices of this core's earlier instructions that must end first
    role: str
    pace: float  # its price: cycles for each 256 bytes on pipe V, or for each element on pipe S
    tile: int
    site: Site

    @property
    def loads(self) -> bool:
        return self.role == LOAD

    @property
    def stores(self) -> bool:
        return self.role == STORE


# What an instruction keeps from one tile to the next: the fields of `Instruction` up to `rows`,
# then `reads`, `writes`, `role` and `pace`.
Form = tuple[str, str, str, int, int, int, Ranges, Ranges, str, float]


@dataclass
class Tally:
    """Sums over the instructions of one kind that a core did not keep."""

    pipe: str
    op: str
    dtype: str
    argument: str  # the array they read or wrote, or ""
    role: str
    pace: float
    count: int = 0
    nbytes: int = 0
    elements: int = 0
    rows: int = 0

    @property
    def loads(self) -> bool:
        return self.role == LOAD

    @property
    def stores(self) -> bool:
        return self.role == STORE


class Snapshot(NamedTuple):
    """One frame for a stepper: a queue call, or an instruction with the values it produced."""

    op: str  # "alloc_tensor", "enque", "deque", "free_tensor", or an instruction's op
    queue: str  # "" for an instruction
    buffer: str  # the buffer handed over or written; for a store, the one read
    instruction: int | None  # index into `CoreRun.instructions`
    start: int  # the element of `buffer` at which `values` begin
    values: tuple[float | None, ...]  # at most MAX_STEP_VALUES; None is garbage
    tile: int
    site: Site


class Reservation(NamedTuple):
    """One line of a core's memory budget: a queue, a `TBuf` or a hand-placed tensor."""

    name: str  # the kernel's variable, where that can be told
    kind: str  # "queue", "buffer" or "tensor"
    position: str  # "VECIN", "VECOUT", "VECCALC", "A1", ...
    memory: str  # "UB", "L1", "L0A", "L0B" or "L0C"
    address: int
    num: int  # buffers
    nbytes: int  # of each buffer, rounded up to 32
    site: Site

    @property
    def total_bytes(self) -> int:
        return self.num * self.nbytes

    @property
    def buffers(self) -> list[str]:
        """The names by which instructions and steps refer to its buffers."""
        if self.kind != "queue":
            return [self.name]
        return [f"{self.name}[{slot}]" for slot in range(self.num)]


class Write(NamedTuple):
    """Core `core` wrote elements `start:stop` of an argument."""

    core: int
    tile: int  # the first tile, if later ones were merged into it
    start: int
    stop: int
    padding: bool = False  # filler or garbage, or past the end of the array


@dataclass
class Argument:
    name: str
    kind: str  # "array", "scalar", "constant" or "struct"
    dtype: str = ""
    shape: tuple[int, ...] = ()
    nbytes: int = 0
    value: str = ""  # as printed; "" for an array
    writes: list[Write] = field(default_factory=list, repr=False)

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    def writers(self) -> np.ndarray:
        """For each element, in flat order, the core that wrote it last, or -1."""
        cores = np.full(self.size, -1, np.int16)
        for write in self.writes:
            cores[write.start : write.stop] = write.core
        return cores


class _MadeWhenRead:
    """`CoreRun.instructions`, which a running core only notes down, as most are never read.

    `notes` is one flat list, because thousands of small tuples would keep Python's garbage
    collector busy. For each instruction it has its `Form`, the fields of `gm`, `tile`, `site`,
    and then the length and the items of `after`.
    """

    def __get__(self, core: CoreRun | None, owner: type) -> list[Instruction]:
        if core is None:
            return ()  # type: ignore[return-value]  # the dataclass asks for the default
        notes, core.notes = iter(core.notes), []
        for *head, reads, writes, role, pace in notes:
            argument, start, stop, tile, site, waits = islice(notes, 6)
            gm = None if argument is None else GmRange(argument, start, stop)
            after = tuple(islice(notes, waits))
            row = (*head, gm, reads, writes, after, role, pace, tile, site)
            core.made.append(Instruction._make(row))
        return core.made

    def __set__(self, core: CoreRun, instructions: Iterable[Instruction]) -> None:
        core.made, core.notes = list(instructions), []


@dataclass(repr=False)
class CoreRun:
    """One core's share. A new tile starts when a line that loads runs again after other work."""

    index: int
    instructions: _MadeWhenRead = _MadeWhenRead()
    # The instructions that came after those, by (pipe, op, dtype, argument).
    dropped: dict[tuple[str, str, str, str], Tally] = field(default_factory=dict)
    tiles: int = 0
    budget: list[Reservation] = field(default_factory=list)
    steps: list[Snapshot] = field(default_factory=list)
    unit: str = "vector"  # or "cube"
    # For each instruction that waits for other cores: their indices and instructions.
    waits: dict[int, tuple[tuple[int, int], ...]] = field(default_factory=dict)

    if TYPE_CHECKING:
        made: list[Instruction] = field(init=False)
        notes: list[Any] = field(init=False)

    def add(self, part: Tally, times: int = 1) -> None:
        """Count instructions that are not kept."""
        key = (part.pipe, part.op, part.dtype, part.argument)
        total = self.dropped.setdefault(key, Tally(*key, part.role, part.pace))
        for name in ("count", "nbytes", "elements", "rows"):
            setattr(total, name, getattr(total, name) + getattr(part, name) * times)

    @property
    def count(self) -> int:
        """How many instructions it ran, kept or not."""
        return len(self.instructions) + sum(tally.count for tally in self.dropped.values())

    def work(self) -> Iterator[Instruction | Tally]:
        """Everything it ran: sum `nbytes`, `elements` or `rows` over this for an exact total."""
        yield from self.instructions
        yield from self.dropped.values()

    def used_bytes(self, memory: str = "UB") -> int:
        ends = (item.address + item.total_bytes for item in self.budget if item.memory == memory)
        return max(ends, default=0)

    def __repr__(self) -> str:
        return f"<CoreRun {self.index}: {self.tiles} tiles, {self.count} instructions>"


class MatmulDetail(TypedDict):
    tiling: dict[str, int]  # the fields of its TCubeTiling
    blocks: list[list[int]]  # each is [core, tile, row, column, rows, columns], placed within C


class RunDetail(TypedDict, total=False):
    """What only some runs have. These are JSON values, stored as they are."""

    matmul: MatmulDetail
    atomic: list[str]  # the arguments that only atomic stores wrote
    uncached: list[str]  # the arguments whose copies bypass L2
    tiling_key: int  # of an operator in C++


@dataclass(repr=False, eq=False)
class RunFacts:
    """What one launch did, which is all that the cost model reads. `run.KernelRun` adds times."""

    name: str
    chip: str
    cores: int  # as launched
    core_type: str = "vector"  # or "cube", or "mix"
    arguments: list[Argument] = field(default_factory=list)
    per_core: list[CoreRun] = field(default_factory=list)
    site: Site = Line("", 0, "")  # of the launch
    finished: bool = False
    detail: RunDetail = field(default_factory=RunDetail)
    language: str = "python"  # or "cpp"

    def argument(self, name: str) -> Argument:
        return {argument.name: argument for argument in self.arguments}[name]

    def work(self) -> Iterator[Instruction | Tally]:
        for core in self.per_core:
            yield from core.work()

    @property
    def truncated(self) -> bool:
        return any(core.dropped for core in self.per_core)

    @property
    def bytes_loaded(self) -> int:
        return sum(item.nbytes for item in self.work() if item.loads)

    @property
    def bytes_stored(self) -> int:
        return sum(item.nbytes for item in self.work() if item.stores)

    @property
    def bytes_moved(self) -> int:
        """Bytes read from and written to global memory."""
        return self.bytes_loaded + self.bytes_stored

    @property
    def flops(self) -> int:
        """One per element of vector arithmetic, and two per multiply-add of the cube."""
        weights = {"V": 1, "M": 2}
        return sum(weights.get(i.pipe, 0) * i.elements for i in self.work() if i.role == COMPUTE)

    @property
    def tiles(self) -> int:
        return sum(core.tiles for core in self.per_core)

    @property
    def budget(self) -> list[Reservation]:
        """The memory budget of the core that reserved most."""
        budgets = (core.budget for core in self.per_core)
        return max(budgets, key=lambda items: sum(i.total_bytes for i in items), default=[])

    @property
    def ub_bytes(self) -> int:
        """The most Unified Buffer that any core reserved."""
        return max((core.used_bytes() for core in self.per_core), default=0)
