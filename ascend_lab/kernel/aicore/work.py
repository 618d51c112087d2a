"""One instruction being carried out: it reads, writes, and is done.

Each read and write is checked for bounds, alignment, freed tensors, races and garbage, and goes
into the record. `offsets`, where given, are the elements that are used, counted from the start of
the tensor; without them the elements lie side by side.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ascend_lab.messages import _
from ascend_lab.sites import Site
from ascend_lab.spec.chips import A2
from ascend_lab.spec.units import POISON

from ..runs.record import LOAD, STORE, GmRange, LocalRange
from . import garbage, rules
from .core import Core, Kind
from .dtypes import DataType
from .global_memory import Global
from .language import CPP
from .memory import GARBAGE, Local
from .operands import use_global, use_local
from .pipes import V

if TYPE_CHECKING:
    from .table import Row

Offsets = Any  # an array of integers, or None


def span(count: int, offsets: Offsets) -> int:
    """How many elements lie from the first of a tensor to the last that is used."""
    return count if offsets is None else int(offsets.max(initial=-1)) + 1


class Work(Kind):
    """What a row's body is given. It may change `pipe`, `role` or `pace` before it starts."""

    __slots__ = ("core", "gm", "reads", "row", "shown", "states", "tainted_at", "writes")

    def __init__(self, core: Core, row: Row) -> None:
        self.core, self.row = core, row
        self.name, self.pipe, self.role, self.pace = row.facts
        self.gm: GmRange | None = None
        self.reads: tuple[LocalRange, ...] = ()
        self.writes: tuple[LocalRange, ...] = ()
        self.shown: tuple[Local, int] | None = None  # the elements that a stepper shows
        self.states: Any = None  # of each element of the result; None if all are valid
        self.tainted_at: Site | None = None

    @property
    def label(self) -> str:
        """Its name in the kernel's language."""
        return self.row.cpp if self.core.launch.language == CPP else self.name

    def require_dtypes(self, first: Local | Global, *others: Local | Global) -> DataType:
        """The one data type of these tensors, which must be among the row's."""
        dtype, core = first.dtype, self.core
        for other in others:
            if other.dtype is not dtype:
                core.require_same_dtype(self.name, first, *others)
        if dtype not in self.row.everywhere:
            self.require_dtype(dtype)
        return dtype

    def require_dtype(self, dtype: DataType) -> None:
        core, allowed = self.core, self.row.dtypes(self.core.chip.arch)
        if not allowed or dtype in allowed:
            return
        if dtype not in self.row.dtypes(A2):
            core.refuse_dtype(self.name, dtype, allowed)
        what = _("On {chip}, {op} does not take {dtype}. The model computes it as Atlas A2 would.")
        what = what.format(chip=core.chip.name, op=self.label, dtype=dtype)
        fix = _("Use {modes}.").format(modes=", ".join(map(str, allowed)))
        core.report(rules.UNDEFINED, what, fix=fix)

    def peek(
        self, tensor: Local, count: int, offsets: Offsets = None, aligned: bool = True
    ) -> tuple[np.ndarray, Any]:
        """Read values, with their states (None if all are valid). Garbage is up to the caller."""
        if tensor.buffer.memory.name != "UB" and self.row.pipe == V:
            self._refuse_memory(tensor)
        length = count if offsets is None else span(count, offsets)
        self.reads += (use_local(self.core, tensor, length, self.pipe, False, offsets, aligned),)
        states = None if tensor.is_valid(length) else tensor.states(count, offsets)
        return tensor.values(count, offsets), states

    def read(
        self, tensor: Local, count: int, offsets: Offsets = None, aligned: bool = True
    ) -> np.ndarray:
        """Read values of which every one matters, so garbage among them is reported."""
        values, states = self.peek(tensor, count, offsets, aligned)
        if states is not None:
            garbage.report(self.core, tensor, states, offsets)
        return values

    def follow(self, tensor: Local, count: int, offsets: Offsets = None) -> np.ndarray:
        """Read values that each go into one element of the result, and take their garbage along.

        Computing on a partly written tile is normal for a tail. Its garbage is reported only when
        it is stored, summed or read as a scalar.
        """
        values, states = self.peek(tensor, count, offsets)
        if states is not None and count:
            if states.max() == GARBAGE or garbage.starts_in_scratch(tensor, states):
                garbage.report(self.core, tensor, states, offsets)
            if states.min() == GARBAGE:
                self.tainted_at = self.tainted_at or tensor.buffer.tainted_at or self.core.site
            self.states = states if self.states is None else np.minimum(self.states, states)
        return values

    def claim(
        self, tensor: Local, count: int, offsets: Offsets = None, aligned: bool = True
    ) -> None:
        """The first half of `write`: check the place, before the values are worked out."""
        if tensor.buffer.memory.name != "UB" and self.row.pipe == V:
            self._refuse_memory(tensor)
        length = count if offsets is None else span(count, offsets)
        self.writes += (use_local(self.core, tensor, length, self.pipe, True, offsets, aligned),)
        if self.shown is None:
            self.shown = (tensor, length)

    def put(self, tensor: Local, count: int, values: Any, offsets: Offsets = None) -> None:
        """The second half. The elements get `states`."""
        tensor.buffer.memory.views[tensor.dtype][tensor.select(count, offsets)] = values
        tensor.mark(count, offsets, self.states)
        if self.tainted_at:
            tensor.buffer.tainted_at = self.tainted_at

    def write(
        self, tensor: Local, values: np.ndarray, offsets: Offsets = None, aligned: bool = True
    ) -> None:
        self.claim(tensor, len(values), offsets, aligned)
        self.put(tensor, len(values), values, offsets)

    def spoil(self, scratch: Local, count: int) -> None:
        """Use elements as scratch. They are garbage afterwards."""
        self.claim(scratch, count)
        scratch.values(count).view(np.uint8)[:] = POISON
        scratch.mark(count, states=np.full(count, GARBAGE))
        scratch.buffer.scratch = (range(*self.writes[-1][1:]), self.core.site)

    def load(self, tensor: Global, count: int, offsets: Offsets = None) -> np.ndarray:
        """Read global memory."""
        self.role = LOAD
        length = count if offsets is None else span(count, offsets)
        self.gm = use_global(self.core, tensor, length, self.pipe, False, offsets)
        return tensor.read(count, offsets)

    def claim_global(
        self, tensor: Global, count: int, offsets: Offsets = None, manner: str = ""
    ) -> None:
        """The first half of `store`. The second is `Global.write`."""
        self.role = STORE
        length = count if offsets is None else span(count, offsets)
        self.gm = use_global(self.core, tensor, length, self.pipe, True, offsets, manner)

    def store(self, tensor: Global, values: np.ndarray, offsets: Offsets = None) -> None:
        """Write global memory, atomically if the core is set to."""
        self.claim_global(tensor, len(values), offsets)
        tensor.write(self.core, values, offsets, self.states, self.core.atomic)

    def done(
        self, dtype: DataType | None, elements: int, rows: int = 1, nbytes: int | None = None
    ) -> int:
        """Record the instruction. `dtype` is its widest operand's; `rows` are a copy's."""
        return self.core.emit(
            self, dtype, elements, rows, nbytes, self.gm, self.reads, self.writes, self.shown
        )

    def _refuse_memory(self, tensor: Local) -> None:
        what = _("The vector unit cannot reach {buffer}, which is in {memory}.")
        what = what.format(buffer=tensor.buffer.name, memory=tensor.buffer.memory.name)
        self.core.halt(rules.MISSING_INSTRUCTION, what, fix=_("Use VECIN, VECOUT or VECCALC."))
