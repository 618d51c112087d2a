"""Races between the pipes of one core."""

from __future__ import annotations

from ascend_lab.findings import Rule
from ascend_lab.messages import _

from ..runs.record import PIPES
from . import rules, sharing
from .core import Core
from .global_memory import GlobalArray
from .memory import Run
from .pipes import MTE2, Access, AccessFields, Lane, Lanes, S


def check(
    core: Core, lanes: Lanes, name: str, pipe: int, writes: bool, access: AccessFields
) -> None:
    """Compare an access with earlier ones, and remember it."""
    index, start, stop, offsets, _size, _site = access
    for lane in lanes.all if writes else lanes.writers:
        if (
            start < lane.high
            and stop > lane.low
            and lane.latest > core.order.clocks[pipe][lane.pipe]
        ):
            _order_or_report(core, lane, name, pipe, writes, Access._make(access), rules.PIPE_RACE)
    own = lanes.by_use.get((pipe, writes)) or lanes.open(pipe, writes)
    if own.only:
        own.catch_up()
    own.latest = index
    if start <= own.low:
        own.low = start
        # This access covers all the lane's earlier ones, so what races with them races with it.
        if stop >= own.high and offsets is None:
            own.accesses.clear()
    if stop > own.high:
        own.high = stop
    own.accesses.append(access)


def check_run(core: Core, run: Run) -> None:
    """The same for a run. If it only repeats its lane's last access, it takes that one's place."""
    own = run.lane
    if own is not None and own.only is run.place:
        for lane in run.rivals:
            if lane.latest > run.clock[lane.pipe]:
                break  # that pipe may still be at work here
        else:
            own.latest, own.site = core.count, core.site
            return
    access = (core.count, run.start, run.stop, None, run.size, core.site)
    check(core, run.lanes, run.name, run.pipe, run.writes, access)
    own = run.lane = run.lanes.by_use[run.pipe, run.writes]
    if own.low == run.start and own.high == run.stop:
        own.only, own.site = run.place, core.site


def check_overlaps(core: Core, array: GlobalArray, pipe: int, writes: bool, access: Access) -> None:
    """Compare an access with those made to the same bytes through other arguments."""
    for other, shift in array.overlaps:
        rule, moved = sharing.rule_between(array, other, rules.PIPE_RACE), access.moved(shift)
        for lane in other.lanes[core.index].all:
            if (writes or lane.writes) and moved.start < lane.high and moved.stop > lane.low:
                _order_or_report(core, lane, array.name, pipe, writes, moved, rule)


def _order_or_report(
    core: Core, lane: Lane, name: str, pipe: int, writes: bool, access: Access, rule: Rule
) -> None:
    order, launch = core.order, core.launch
    if core.atomic and lane.pipe == pipe != MTE2:  # atomic stores commute
        return
    earlier = lane.racing(access, order.clocks[pipe][lane.pipe])
    if earlier is None:
        return
    # The compiler synchronizes the scalar unit with the other pipes by itself. One case is reported
    # to fail on hardware, so it stays a race: a load (MTE2) that no pipe has waited for.
    awaited = any(clock[MTE2] >= earlier.instruction for clock in order.clocks)
    in_flight = lane.pipe == MTE2 and lane.writes and not awaited
    if launch.insert_sync or (launch.auto_sync and S in (pipe, lane.pipe) and not in_flight):
        order.wait(pipe, order.signal(lane.pipe))
        return
    if not writes:
        what = _("Pipe {pipe} reads {name} while pipe {other} may still be writing it.")
    elif lane.writes:
        what = _("Pipe {pipe} writes {name} while pipe {other} may still be writing it.")
    else:
        what = _("Pipe {pipe} writes {name} while pipe {other} may still be reading it.")
    if lane.pipe == pipe:
        fix = _("Keep the two ranges apart, or put pipe_barrier(PipeID.PIPE_{pipe}) between.")
    else:
        fix = _(
            "Pass the tensor through enque and deque of the right queue, or put set_flag and "
            "wait_flag with HardEvent.{other}_{pipe} between the two lines."
        )
    fields = {"pipe": PIPES[pipe], "other": PIPES[lane.pipe], "name": name}
    others = [(_("Races with"), earlier.site)]
    core.report(rule, what.format(**fields), others, fix=fix.format(**fields))
