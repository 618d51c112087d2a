"""What a kernel asks of the memory system that its cores share: L2, and global memory behind it.

L2 starts with none of the kernel's data, and keeps what was used most recently.
"""

from __future__ import annotations

from collections import Counter, OrderedDict
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

import numpy as np

from ascend_lab.spec import rates
from ascend_lab.spec.chips import Chip
from ascend_lab.spec.units import round_up

from .record import GmRange, Instruction, RunFacts, Tally

COPY_PIPES = ("MTE2", "MTE3", "FIX")  # those that reach global memory


@dataclass(frozen=True)
class Traffic:
    """Bytes count whole sectors and lines, so they can exceed what the kernel asked for."""

    memory_bytes: float  # to and from global memory
    l2_bytes: float  # served by L2 alone
    hit_rates: dict[str, float]  # for each argument that is loaded, the part that L2 serves
    hit_rate: float  # the same over all loads
    # How many cores load this range as their n-th load, and so at about the same moment.
    sharers: Counter[tuple[int, GmRange | None]]

    def busy_us(self, chip: Chip) -> float:
        speed = rates.rates(chip)
        return self.memory_bytes / speed.memory + self.l2_bytes / speed.l2


@cache
def _itemsize(dtype: str) -> int:
    return 1 if dtype in ("int1", "int4") else np.dtype(dtype).itemsize


def bus_bytes(copy: Instruction) -> int:
    """What a copy really moves: each row in whole sectors, and a line more if it starts askew."""
    assert copy.gm is not None
    rows = max(1, copy.rows)
    size = _itemsize(copy.dtype)
    row_bytes = copy.nbytes // rows
    first = copy.gm.start * size
    pitch = ((copy.gm.stop - copy.gm.start) * size - row_bytes) // (rows - 1) if rows > 1 else 0
    if pitch == row_bytes:  # rows that touch are one long row
        rows, row_bytes, pitch = 1, copy.nbytes, 0
    moved = round_up(row_bytes, rates.SECTOR_BYTES)
    if first % 32 or pitch % 32:
        moved += rates.LINE_BYTES
    return rows * moved


class _Sums:
    """Bytes by argument: asked for in all, and asked for and moved by the copies on record."""

    def __init__(self) -> None:
        self.asked: Counter[str] = Counter()
        self.kept: Counter[str] = Counter()
        self.moved: Counter[str] = Counter()
        self.rows: Counter[str] = Counter()

    def add(self, item: Instruction | Tally) -> None:
        if isinstance(item, Tally):
            name = item.argument
        else:
            assert item.gm is not None
            name = item.gm.argument
            self.kept[name] += item.nbytes
            self.moved[name] += bus_bytes(item)
        self.asked[name] += item.nbytes
        self.rows[name] += item.rows

    def on_bus(self, name: str) -> float:
        """Copies that were only tallied are taken to waste as much as the others."""
        waste = self.moved[name] / self.kept[name] if self.kept[name] else 1
        return self.asked[name] * waste


def traffic(run: RunFacts, chip: Chip) -> Traffic:
    loaded, stored = _Sums(), _Sums()
    for item in run.work():
        if item.pipe in COPY_PIPES and item.nbytes and (item.loads or item.stores):
            (loaded if item.loads else stored).add(item)

    uncached = set(run.detail.get("uncached", ()))
    loads = [[i for i in core.instructions if i.pipe == "MTE2" and i.gm] for core in run.per_core]
    missed = _replay(loads, uncached, chip.l2_bytes)
    sizes = {argument.name: argument.nbytes for argument in run.arguments}
    cached = {*loaded.asked, *stored.asked} - uncached
    footprint = sum(min(sizes[name], loaded.asked[name] + stored.asked[name]) for name in cached)
    evicted = max(0.0, 1 - chip.l2_bytes / footprint) if footprint else 0.0

    hit_rates = {}
    fills = bypassed = hits = 0.0
    for name, asked in loaded.asked.items():
        if name in uncached:
            hit_rates[name] = 0.0
            bypassed += loaded.on_bus(name) + loaded.rows[name] * rates.UNCACHED_ROW_BYTES
            continue
        misses = asked * (missed[name] / loaded.kept[name] if loaded.kept[name] else 1)
        if misses > sizes[name] and (run.truncated or not evicted):
            # The array is read again in a way that the replay could not see: in other pieces, or
            # after the record ends. Such a read misses as often as the data outgrows L2.
            misses = sizes[name] + (misses - sizes[name]) * evicted
        hit_rates[name] = 1 - misses / asked
        fills += loaded.on_bus(name) * (1 - hit_rates[name])
        hits += loaded.on_bus(name) * hit_rates[name]

    # A store stays in L2 until something needs its place: a load that misses, or another store.
    written = sum(stored.on_bus(name) for name in stored.asked if name not in uncached)
    written_back = min(written, max(fills, written - chip.l2_bytes))
    written_through = sum(stored.on_bus(name) for name in stored.asked if name in uncached)
    return Traffic(
        memory_bytes=fills + bypassed + written_back + written_through,
        l2_bytes=hits + written - written_back,
        hit_rates=hit_rates,
        hit_rate=hits / (hits + fills + bypassed) if hits else 0.0,
        sharers=Counter((turn, load.gm) for core in loads for turn, load in enumerate(core)),
    )


def _replay(loads: list[list[Instruction]], uncached: set[str], capacity: int) -> Counter[str]:
    """The bytes of each argument that miss L2, when the cores take turns to load."""
    missed: Counter[str] = Counter()
    held: OrderedDict[GmRange, int] = OrderedDict()
    used = 0
    for turn in zip_longest(*loads):
        for load in turn:
            if load is None or load.gm is None or load.gm.argument in uncached:
                continue
            if load.gm in held:
                held.move_to_end(load.gm)
                continue
            missed[load.gm.argument] += load.nbytes
            held[load.gm] = load.nbytes
            used += load.nbytes
            while used > capacity:
                used -= held.popitem(last=False)[1]
    return missed
