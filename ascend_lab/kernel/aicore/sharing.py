"""Checks between cores. They run at the same time, unless one has waited for the other."""

from __future__ import annotations

import numpy as np

from ascend_lab.findings import Rule
from ascend_lab.messages import _

from . import cache, rules, signals
from .core import Core
from .dtypes import int32
from .global_memory import Global, GlobalArray
from .pipes import Access, AccessFields, Offsets, S, Use
from .uses import Uses

# Two special kinds of access. BYPASS goes past the scalar cache. CLEAR stores zeros over zeros,
# which several cores may do at once without a race.
BYPASS, CLEAR = "bypass", "clear"


def manner_of(dst: Global, values: np.ndarray, offsets: Offsets) -> str:
    """CLEAR for zeros over zeros: the manual has every core clear the workspace for signals."""
    if dst.dtype is not int32 or values.any() or dst.read(len(values), offsets).any():
        return ""
    return CLEAR


def check(
    core: Core,
    array: GlobalArray,
    access: AccessFields,
    pipe: int,
    writes: bool,
    manner: str,
) -> None:
    """Compare an access with those of other cores, and remember it."""
    index, start, stop, _offsets, size, site = access
    if not 0 <= start < stop <= array.nbytes:  # already reported; only the part inside matters
        start, stop = max(start, 0), min(stop, array.nbytes)
        if start >= stop:
            return
        access = (index, start, stop, None, size, site)
    uses, cached = array.stores if writes else array.loads, False
    if pipe == S:
        cached = manner != BYPASS
        if not writes and (not cached or _follows_clean(core, array, start, stop)):
            uses = array.polls
            _see_stores(core, array, Access._make(access))
    elif writes and core.atomic is not None:
        uses = array.atomics
    for other, shift in array.aliases():
        if start + shift < other.high and stop + shift > other.low:
            for rival in _rivals(other, writes, uses is array.atomics, manner):
                moved = Access._make(access).moved(shift)
                _compare(core, array, other, rival, moved, shift, writes)
    if cached and writes:
        _write_through_cache(core, array, Access._make(access))
    if cached or array.caches:
        cache.check(core, array, Access._make(access), writes, cached)
    uses.add(core.index, pipe, access)


def _rivals(array: GlobalArray, writes: bool, atomic: bool, manner: str) -> list[Uses]:
    """The kinds of use that an access has to be ordered with."""
    rivals = [array.stores] if array.stores.trails and manner != CLEAR else []
    if array.atomics.trails and not atomic:
        rivals.append(array.atomics)
    if writes:
        rivals += [uses for uses in (array.loads, array.polls, array.cached) if uses.trails]
    return rivals


def _follows_clean(core: Core, array: GlobalArray, start: int, stop: int) -> bool:
    """Whether this is the first read of a line since it was cleaned, and so a poll."""
    cleaned, line = cache.of(core, array).cleaned, cache.line_of(array, start)
    if line not in cleaned or cache.line_of(array, stop - 1) != line:
        return False
    cleaned.remove(line)
    return True


def _see_stores(core: Core, array: GlobalArray, access: Access) -> None:
    """A poll comes after the stores whose values it sees."""
    for uses in (array.stores, array.atomics):
        while uses.trails and (clash := uses.clash(access, core.index, core.seen)):
            use = clash[1]
            signals.seen_by(core)[use.core, use.pipe] = use.instruction
            if use.core in array.published:
                signals.learn(core, array.published[use.core])


def rule_between(array: GlobalArray, other: GlobalArray, usual: Rule) -> Rule:
    """The rule that a race breaks. Different NumPy arrays over one memory have their own."""
    same = (array.address, array.nbytes, array.unit) == (other.address, other.nbytes, other.unit)
    return usual if same or array.on_device else rules.ARGUMENT_OVERLAP


def _compare(
    core: Core,
    array: GlobalArray,
    other: GlobalArray,
    uses: Uses,
    access: Access,
    shift: int,
    writes: bool,
) -> None:
    """`access` counts its bytes in `other`, where they lie `shift` further on than in `array`."""
    clash = uses.clash(access, core.index, core.seen)
    # A store does not race with the polling of a core that still runs: it will poll again.
    if clash is None or (uses is other.polls and clash[1].core in core.launch.running):
        return
    if uses is other.cached:
        _report_line(core, array, other, clash, access.itemsize)
        return
    byte, use = clash
    if not writes:
        what = _("It reads element {element} of {name}, which core {other} writes.")
    elif uses in (other.loads, other.polls):
        what = _("It writes element {element} of {name}, which core {other} reads.")
    else:
        what = _("It writes element {element} of {name}, which core {other} also writes.")
    element, name = (byte - shift) // access.itemsize, core.launch.name_of(use.core)
    what, fix = what.format(element=element, name=array.name, other=name), ""
    rule = rule_between(array, other, rules.CORE_OVERLAP)
    if rule is rules.CORE_OVERLAP and (not writes or uses in (other.loads, other.polls)):
        fix = _(
            "Give each core its own range, by get_block_idx(). If one is meant to read "
            "another's results, put sync_all or a cross-core flag between the two lines."
        )
    core.report(rule, what, [(_("Races with"), use.site)], fix=fix)


def _write_through_cache(core: Core, array: GlobalArray, access: Access) -> None:
    lines = _whole_lines(array, access)
    for other, shift in array.aliases():
        if other.stores.trails:
            clash = other.stores.clash(lines.moved(shift), core.index, core.seen)
            _report_line(core, array, other, clash, access.itemsize)
    array.cached.add(core.index, S, lines)


def _whole_lines(array: GlobalArray, access: Access) -> Access:
    """The cache lines that an access touches, as far as they lie in the array."""
    start = access.start - (access.start + array.skew) % cache.LINE
    stop = access.stop + -(access.stop + array.skew) % cache.LINE
    low, high, offsets = max(start, 0), min(stop, array.nbytes), None
    if access.offsets is not None:
        touched = np.zeros((stop - start) // cache.LINE, bool)
        touched[(access.start - start + access.offsets * access.itemsize) // cache.LINE] = True
        offsets = touched.repeat(cache.LINE)[low - start : high - start].nonzero()[0]
    return Access(access.instruction, low, high, offsets, 1, access.site)


def _report_line(
    core: Core, array: GlobalArray, other: GlobalArray, clash: tuple[int, Use] | None, size: int
) -> None:
    if clash is None:
        return
    byte, use = clash
    first = (byte - (byte + other.skew) % cache.LINE) // size
    what = _(
        "Elements {first} to {last} of {name} are one 64-byte cache line. Core {other} writes to "
        "it too, and set_value writes back the whole line."
    ).format(first=first, last=first + cache.LINE // size - 1, name=other.name, other=use.core)
    rule = rule_between(array, other, rules.SCALAR_CACHE)
    core.report(rule, what, [(_("Races with"), use.site)])
