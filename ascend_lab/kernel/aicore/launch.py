"""One launch: its cores, which take turns, and the record that they fill."""

from __future__ import annotations

import gc
import math
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ascend_lab import config
from ascend_lab.findings import Rule
from ascend_lab.messages import _
from ascend_lab.recording import record
from ascend_lab.sites import Line, Site, reached_from
from ascend_lab.spec.units import POISON

from ..runs.record import (
    MAX_INSTRUCTIONS,
    MAX_STEPS_PER_CORE,
    SMALL_RUN_ELEMENTS,
    Argument,
    CoreRun,
)
from ..runs.run import KernelRun
from . import rules
from .core import Core, Others
from .dtypes import DataType
from .global_memory import GlobalArray
from .language import PYTHON, respell
from .memory import Local
from .rules import Halt
from .signals import Exchange
from .turns import Turns

MAX_BLOCKS = 65535
PROGRESS_AFTER_SECONDS = 2.0  # of work, so that a busy machine does not change a cell's output
_CORES_PER_COLLECTION = 64  # a kernel's own objects may form cycles, which hold a core's memories


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A core makes a dozen lasting records a tile, which Python would search again and again."""
    was_on = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_on:
            gc.enable()


def core_count(subscript: Any) -> int:
    """The cores of `kernel[cores]` or `kernel[cores, stream]`."""
    cores = subscript[0] if isinstance(subscript, tuple) and 1 <= len(subscript) <= 2 else subscript
    if isinstance(cores, bool) or not isinstance(cores, (int, np.integer)):
        what = _("The number of cores must be an integer, but it is {value!r}.")
        raise TypeError(what.format(value=cores))
    return int(cores)


@cache
def announce_model() -> None:
    # A notebook paints stderr red; a script's stdout may be somebody's input.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    print(_("Kernels run on Ascend Lab's model of an AI Core, not on an NPU."), file=stream)


def _is_idle_cube(core: CoreRun) -> bool:
    return core.unit == "cube" and not core.count


class Seat(NamedTuple):
    """What a core knows of its place in a launch."""

    is_cube: bool
    block_idx: int
    sub_block_idx: int
    task_ratio: int


class Launch:
    """Add the arguments, then `execute`.

    `auto_sync`: the compiler orders V with itself and the scalar unit with every pipe.
    `insert_sync`: the front end orders everything.
    """

    def __init__(
        self,
        name: str,
        cores: int,
        site: Site,
        auto_sync: bool = True,
        insert_sync: bool = False,
        language: str = PYTHON,
    ) -> None:
        self.chip = config.chip()
        self.run = KernelRun(name, self.chip.name, cores, site=site, language=language)
        self.auto_sync, self.insert_sync, self.language = auto_sync, insert_sync, language
        self.local_type: type[Local] = Local  # the class of the tensors that queues hand out
        # For a mixed launch. A kernel that uses the Matmul object runs only on the vector cores,
        # and the object does the cube cores' work.
        self.vectors_per_cube = self.chip.vector_cores // self.chip.cube_cores
        self.runs_cube_cores = False
        self.state: dict[Any, Any] = {}  # for the front end, and for what cores share
        self.blocks = cores  # how many times the kernel's body runs
        self.instructions_per_core = MAX_INSTRUCTIONS
        self.exchange = Exchange()
        self.at_end: dict[Callable[[Launch], None], None] = {}  # checks for when all cores ended
        self.arrays: list[GlobalArray] = []
        self.running: dict[int, Core] = {}  # the cores that have begun and not ended
        self._dense: list[tuple[GlobalArray, np.ndarray]] = []  # copies of arrays that have gaps
        self._small = True
        self._reported: set[tuple[str, Line]] = set()
        self._started = time.process_time()
        self._bar: Any = None
        self._core: Core | None = None
        self.turns: Turns

    def add_bytes(
        self,
        name: str,
        address: int,
        data: np.ndarray,
        dtype: DataType | None = None,
        shape: tuple[int, ...] | None = None,
    ) -> GlobalArray:
        """A pointer to device memory. `data` is the bytes from there on, and is used in place."""
        size = dtype.size if dtype else 1
        shape = (data.size // size,) if shape is None else shape
        kind = dtype.numpy.name if dtype else ""
        argument = Argument(name, "array", kind, shape, math.prod(shape) * size)
        elements = data.size // (dtype.size if dtype else 4)
        return self._add(GlobalArray(argument, address, data), elements)

    def add_array(self, name: str, array: np.ndarray) -> GlobalArray:
        """A NumPy array, seen as flat. One with gaps is copied, and written back at the end."""
        argument = Argument(name, "array", array.dtype.name, array.shape, array.nbytes)
        layout = array.__array_interface__
        twins = [dense.data for dense, given in self._dense if given.__array_interface__ == layout]
        data = twins[0] if twins else np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        added = self._add(GlobalArray(argument, data.ctypes.data, data, False), array.size)
        added.writeable = array.flags.writeable
        if not array.flags.c_contiguous:
            self._dense.append((added, array))
        return added

    def array_at(self, address: int) -> GlobalArray | None:
        """The argument that holds a device address, or ends there. Of several, the nearest."""
        holders = (each for each in self.arrays if 0 <= address - each.address <= each.nbytes)
        return max(holders, key=lambda each: each.address, default=None)

    def _add(self, array: GlobalArray, elements: int) -> GlobalArray:
        self.run.arguments.append(array.argument)
        self._small = self._small and elements <= SMALL_RUN_ELEMENTS
        for other in self.arrays:
            array.meet(other)
        self.arrays.append(array)
        return array

    def local_memory(self, core: Core, name: str, nbytes: int) -> np.ndarray:
        """The bytes of one of a core's memories. A front end may hand over its own."""
        return np.full(nbytes, POISON, np.uint8)

    def print(self, text: str) -> None:
        """Show what the kernel prints."""
        sys.stdout.write(text)

    @property
    def vector_cores(self) -> range:
        """The indices of the vector cores. The cube cores follow them."""
        ratio = {"vector": 1, "cube": 0, "mix": self.vectors_per_cube}[self.run.core_type]
        return range(self.run.cores * ratio)

    def seat_of(self, index: int) -> Seat:
        cube = index - len(self.vector_cores)
        if cube >= 0:
            return Seat(True, cube, 0, 1)
        ratio = self.vectors_per_cube if self.run.core_type == "mix" else 1
        return Seat(False, index, index % ratio, ratio)

    def name_of(self, index: int) -> str:
        """A core's number, as a message gives it."""
        seat = self.seat_of(index)
        if seat.is_cube and self.run.core_type == "mix":
            return _("{index} (cube)").format(index=seat.block_idx)
        return str(index)

    def steps_for(self, core: int) -> int:
        keeps = core == 0 or (self._small and core < self.chip.vector_cores)
        return MAX_STEPS_PER_CORE if keeps else 0

    def report(self, rule: Rule, what: str, site: Site, others: Others = (), fix: str = "") -> None:
        """Report a hazard, once for each line: a loop would otherwise warn for every tile."""
        if config.current().checks == "off":
            return
        key = (rule.id, site.line())
        if key not in self._reported:
            self._reported.add(key)
            what, fix = respell(self.language, what), respell(self.language, fix or _(rule.fix))
            rule.report(what, reached_from(site, self.run.site), others, fix=fix, record=self.run)

    def publish(self) -> None:
        for trace in record.recording:
            trace.add_kernel(self.run)

    def execute(
        self, body: Callable[[Core], None], prepare: Callable[[], None] | None = None
    ) -> KernelRun:
        """Call `prepare`, which may set `run.core_type`, and then `body` for each core."""
        self.publish()
        try:
            if prepare:
                prepare()
            room = self._count_blocks()
            self.turns = Turns(self.blocks, room)
            with _collector_paused():
                self.turns.run(partial(self._run_core, body))
            for check in self.at_end:
                check(self)
            self.run.finished = True
        except Halt as halt:
            text = _("Kernel {name} stopped early, as it would hang or fail on an NPU: {what}")
            if config.current().checks == "off" or not self._reported:
                line = self.run.site.line()
                text = text.format(name=self.run.name, what=respell(self.language, str(halt)))
                warnings.warn_explicit(text, RuntimeWarning, line.file, line.number)
        finally:
            for dense, given in self._dense:
                if any(dense.uses(writes=True)):
                    given[...] = dense.data.view(given.dtype).reshape(given.shape)
            for array in self.arrays:
                if array.is_atomic():
                    self.run.detail.setdefault("atomic", []).append(array.name)
            cores = self.run.per_core
            while self.runs_cube_cores and cores[1:] and _is_idle_cube(cores[-1]):
                cores.pop()  # it left its work to a Matmul object
            if self._bar is not None:
                self._bar.close()
            self._core = None  # it points back here, and would keep the whole record alive
        return self.run

    def pause(self, core: Core, ready: Callable[[], bool], polls: bool = False) -> bool:
        """Hold `core` while others run, until `ready()`. False if every core is held.

        One that `polls` is not stuck for good: it goes on before any other gives up.
        """
        if ready():
            return True
        self.close_uses()
        goes_on = self.turns.pause(core.index, ready, polls)
        self._core = core
        return goes_on

    def close_uses(self) -> None:
        for array in self.arrays:
            array.close()

    def tick(self) -> None:
        """Show or advance the progress bar, if the run has become long."""
        self.turns.check()
        ended = self.turns.begun - len(self.running)
        if self._bar is None:
            if time.process_time() - self._started < PROGRESS_AFTER_SECONDS:
                return
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self.run.name,
                total=self.blocks,
                initial=ended,
                unit=_("core"),
                smoothing=0,
                leave=False,
            )
        if self._core is not None:
            self._bar.set_postfix_str(_("tile {tile}").format(tile=self._core.tile), refresh=False)
            self._bar.miniters = 0  # redraw by time alone, also while one core is at work
            self._bar.update(ended - self._bar.n)

    def _count_blocks(self) -> int:
        """Work out `blocks`. Returns how many of them the chip runs at once."""
        run, chip = self.run, self.chip
        if run.core_type == "vector":
            available = chip.vector_cores
            what = _("The launch asks for {cores} cores, but {chip} has {available} vector cores.")
        else:
            available = chip.cube_cores
            what = _("The launch asks for {cores} cores, but {chip} has {available} cube cores.")
        if not 1 <= run.cores <= available:
            what = what.format(cores=run.cores, chip=chip.name, available=available)
            self.report(rules.CORE_COUNT, what, run.site)
            if not 1 <= run.cores <= MAX_BLOCKS:
                raise Halt(what)
        group = self.vectors_per_cube + self.runs_cube_cores if run.core_type == "mix" else 1
        self.blocks = run.cores * group
        self.instructions_per_core = MAX_INSTRUCTIONS // self.blocks
        return self.blocks if self.runs_cube_cores else available * group

    def _run_core(self, body: Callable[[Core], None], index: int) -> None:
        core = self._core = self.running[index] = Core(self, index)
        self.run.per_core.append(core.record)
        try:
            # Hardware gives inf and NaN without a word.
            with np.errstate(all="ignore"):
                body(core)
            core.end()
        finally:
            core.record.tiles = core.tile + 1 if core.count else 0
        del self.running[index]
        for array in self.arrays:
            array.lanes.pop(index, None)
            if index in array.caches:
                array.caches[index].held.clear()
        self.close_uses()
        if index % _CORES_PER_COLLECTION == _CORES_PER_COLLECTION - 1:
            gc.collect(1)
        self.tick()
