"""How one core tells others how far it has come, and waits for them.

A signal carries all that its sender knows to have ended, on any core. A core that takes it knows
the same from then on, and the check between cores counts those accesses as ordered.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple, NoReturn

import numpy as np

from ascend_lab.messages import _, sentences
from ascend_lab.sites import Site

from ..runs.record import PIPES
from . import rules
from .core import Core
from .pipes import S

if TYPE_CHECKING:
    from .work import Work

_MOST_NAMED = 8  # cores in one message


class Signal(NamedTuple):
    seen: np.ndarray  # like `Core.seen`
    sent_by: tuple[tuple[int, int], ...]  # each sender's core and instruction
    site: Site


class Channel(NamedTuple):
    """Once every sender has sent, each of the counters goes up by one."""

    name: Hashable
    senders: Sequence[int]  # cores; or, in a group's barrier, their places in the group
    counters: Sequence[Hashable]
    of_cores: bool = True


def seen_by(core: Core) -> np.ndarray:
    if core.seen is None:
        core.seen = np.full((core.launch.blocks, len(PIPES)), -1)
    return core.seen


def snapshot(core: Core, pipe: int) -> np.ndarray:
    """What has ended, here and elsewhere, by the time that `pipe` has finished its work."""
    core.launch.close_uses()
    seen = seen_by(core).copy()
    seen[core.index] = core.order.signal(pipe)
    seen[core.index, S] = core.order.last[S]  # it has issued everything so far, in order
    return seen


def learn(core: Core, seen: np.ndarray) -> None:
    np.maximum(seen_by(core), seen, out=core.seen)
    # The sender may have waited for one of this core's pipes. Then this core now has, too.
    core.order.wait(S, seen[core.index].tolist())


class Exchange:
    """The signals of one launch that are on their way."""

    def __init__(self) -> None:
        # signals kept until every sender has sent its own
        self.sent: dict[Channel, dict[int, deque[Signal]]] = {}
        self.counters: dict[Hashable, deque[Signal]] = defaultdict(deque)
        self.taken: dict[Hashable, list[int]] = defaultdict(list)  # each wait's instruction
        self.waiting: dict[int, Site] = {}

    def send(self, work: Work, channel: Channel, sender: int) -> Signal | None:
        """Signal when the work's pipe has finished. Returns the joint signal, if now complete."""
        core = work.core
        instruction = work.done(None, 0)
        if channel not in self.sent:
            self.sent[channel] = {each: deque() for each in channel.senders}
        sent = self.sent[channel]
        sent[sender].append(
            Signal(snapshot(core, work.pipe), ((core.index, instruction),), core.site)
        )
        if not all(sent.values()):
            return None
        parts = [each.popleft() for each in sent.values()]
        seen = np.maximum.reduce([part.seen for part in parts])
        joint = Signal(seen, tuple(part.sent_by[0] for part in parts), core.site)
        for counter in channel.counters:
            self.counters[counter].append(joint)
        return joint

    def take(self, work: Work, counter: Hashable) -> None:
        """Hold the core until the counter is above zero, and lower it."""
        core, signals = work.core, self.counters[counter]
        self.waiting[core.index] = core.site
        if not core.launch.pause(core, lambda: bool(signals)):
            self._report_deadlock(work, counter)
        del self.waiting[core.index]
        signal = signals.popleft()
        learn(core, signal.seen)
        instruction = work.done(None, 0)
        self.taken[counter].append(instruction)
        if instruction < core.room:
            core.record.waits[instruction] = signal.sent_by

    def _report_deadlock(self, work: Work, counter: Hashable) -> NoReturn:
        core, launch = work.core, work.core.launch
        absent = [
            sender
            for channel, sent in self.sent.items()
            if counter in channel.counters and channel.of_cores and any(sent.values())
            for sender in channel.senders
            if not sent[sender]
        ]
        held = [index for index in absent or self.waiting if index in self.waiting]
        held = [index for index in held if index != core.index]
        ended = [index for index in absent if index < launch.turns.begun and index not in held]
        causes, fix = [], ""
        if core.index in ended:
            ended.remove(core.index)
            causes.append(_("This core is to set the flag too, and has not."))
        if ended:
            causes.append(_("These cores ended without giving theirs: {cores}."))
            causes[-1] = causes[-1].format(cores=_listed(core, ended))
        if held:
            causes.append(_("These cores are held at a wait of their own: {cores}."))
            causes[-1] = causes[-1].format(cores=_listed(core, held))
        if launch.turns.begun < launch.blocks:
            causes.append(
                _("The launch has more blocks than the chip has cores, so some never start.")
            )
            fix = _("Launch on no more cores than the chip has.")
        what = _("{op} waits forever for a signal.").format(op=work.label)
        what = sentences(what, *causes or [_("Every other core has ended.")])
        others = [(_("Waiting at"), self.waiting[index]) for index in held[:1]]
        core.halt(rules.CORE_DEADLOCK, what, others, fix=fix)


def _listed(core: Core, indices: Sequence[int]) -> str:
    names = [core.launch.name_of(index) for index in indices[:_MOST_NAMED]]
    return ", ".join(names) + (", ..." if len(indices) > _MOST_NAMED else "")
