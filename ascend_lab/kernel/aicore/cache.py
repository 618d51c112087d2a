"""The scalar unit's cache, through which it reaches global memory in lines of 64 bytes.

Nothing keeps it in step with copies or with other cores. The model always gives fresh values, and
reports where hardware may not: a line stays in the cache until the kernel cleans it.
"""

from __future__ import annotations

import numpy as np

from ascend_lab.messages import _
from ascend_lab.sites import Site
from ascend_lab.spec.units import round_up

from . import rules, signals
from .core import Core
from .global_memory import GlobalArray
from .pipes import Access, S, covered

LINE = 64

Lines = dict[int, tuple[int, Site]]  # for each line: a bit for each byte concerned, and who did it


class Cache:
    """What one core's cache holds of one argument."""

    def __init__(self) -> None:
        self.held: set[int] = set()
        self.dirty: Lines = {}  # written here, and not yet in global memory
        self.stale: Lines = {}  # written in global memory since the line was fetched
        self.cleaned: set[int] = set()  # lines that were cleaned, and have not been read since


def of(core: Core, array: GlobalArray) -> Cache:
    return array.caches.get(core.index) or array.caches.setdefault(core.index, Cache())


def line_of(array: GlobalArray, byte: int) -> int:
    return (byte + array.skew) // LINE


def line_bytes(array: GlobalArray, line: int) -> np.ndarray:
    start = line * LINE - array.skew
    return array.data[max(start, 0) : max(start + LINE, 0)]


def touched(array: GlobalArray, access: Access) -> dict[int, int]:
    """For each line that the access uses, a bit for each byte."""
    first, lead = divmod(access.start + array.skew, LINE)
    nbytes = access.stop - access.start
    if access.offsets is None and lead + nbytes <= LINE:
        return {first: (1 << nbytes) - 1 << lead}
    used = np.zeros(round_up(lead + nbytes, LINE), bool)
    used[lead : lead + nbytes] = covered(access, access.start, access.stop)
    masks = np.packbits(used, bitorder="little").view("<u8")
    lines = masks.nonzero()[0]
    return dict(zip((first + lines).tolist(), masks[lines].tolist()))


def check(core: Core, array: GlobalArray, access: Access, writes: bool, cached: bool) -> None:
    """Follow an access, which goes through the cache or past it."""
    own = of(core, array) if cached else None
    # Without a signal between them, another core's use is a race, and is reported as one.
    caches = array.caches if core.seen is not None else {core.index: array.caches.get(core.index)}
    unsent = {i: each for i, each in caches.items() if each and each is not own and each.dirty}
    if not (own or unsent or (writes and any(each.held for each in array.caches.values()))):
        return
    lines = touched(array, access)
    for index, other in unsent.items():
        # A whole line is written back, over whatever else was stored in it.
        clash = _first(other.dirty, dict.fromkeys(lines, -1) if writes else lines)
        if clash:
            _report_unsent(core, array, index, clash, access.itemsize)
    if own is None:
        if writes:
            _outdate(array, {line: (bits, access.site) for line, bits in lines.items()})
        return
    own.held.update(lines)
    if writes:
        _add(own.dirty, {line: (bits, access.site) for line, bits in lines.items()})
    elif own.stale and (clash := _first(own.stale, lines)):
        what = _(
            "Element {element} of {name} has changed since the scalar unit cached it, so "
            "get_value may give the old value."
        ).format(element=(clash[0] - array.skew) // access.itemsize, name=array.name)
        fix = _("Call data_cache_clean_and_invalid before reading it again.")
        core.report(rules.STALE_CACHE, what, [(_("Changed at"), clash[1])], fix=fix)


def clean(core: Core, array: GlobalArray, line: int | None) -> bool:
    """Write back and drop a line, or all of the argument's. True if any was dirty."""
    own = of(core, array)
    lines = list(own.held) if line is None else [line]
    sent = {each: own.dirty.pop(each) for each in lines if each in own.dirty}
    own.held.difference_update(lines)
    for each in lines:
        own.stale.pop(each, None)
    for each in sent:
        array.lines.pop(each, None)
    if sent:
        _outdate(array, sent)
        publish(core, array)
    return bool(sent)


def publish(core: Core, array: GlobalArray) -> None:
    """Note a store that has reached memory. A core that polls it is then ordered after it."""
    array.published[core.index] = signals.snapshot(core, S)


def lose_others(core: Core, array: GlobalArray, byte: int) -> None:
    """Do what hardware does when two cores write to one line: lose the other's values."""
    line = line_of(array, byte)
    data = line_bytes(array, line)
    holder, contents = array.lines.get(line) or (None, data.copy())
    if holder != core.index:
        array.lines[line] = (core.index, contents)
        # Cores run side by side on a chip, so this core may have fetched the line before any other
        # wrote it back. Writing it back then undoes their stores.
        data[:] = contents


def _outdate(array: GlobalArray, written: Lines) -> None:
    for cache in array.caches.values():
        _add(cache.stale, {line: written[line] for line in cache.held & written.keys()})


def _add(lines: Lines, more: Lines) -> None:
    for line in lines.keys() & more.keys():
        more[line] = (lines[line][0] | more[line][0], more[line][1])
    lines.update(more)


def _first(known: Lines, used: dict[int, int]) -> tuple[int, Site] | None:
    """The address of the first byte that is in both, and the site from `known`."""
    for line in sorted(known.keys() & used.keys()):
        if bits := known[line][0] & used[line]:
            return line * LINE + (bits & -bits).bit_length() - 1, known[line][1]
    return None


def _report_unsent(
    core: Core, array: GlobalArray, writer: int, clash: tuple[int, Site], size: int
) -> None:
    what = _(
        "Core {other} wrote element {element} of {name} with set_value, which may still be in "
        "its cache and not in global memory."
    ).format(
        other=core.launch.name_of(writer), element=(clash[0] - array.skew) // size, name=array.name
    )
    core.report(rules.STALE_CACHE, what, [(_("Changed at"), clash[1])])
