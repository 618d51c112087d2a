"""A kernel's launch as a task of a stream, long after the line that queued it."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ascend_lab.findings import Rule
from ascend_lab.host.ops import Stage
from ascend_lab.host.sanitizer.kernels import retime
from ascend_lab.messages import _, sentences
from ascend_lab.recording.clock import operator_work
from ascend_lab.recording.record import Task, Trace
from ascend_lab.sites import Site

from ..aicore.core import Others
from ..aicore.global_memory import GlobalArray
from ..aicore.launch import Launch
from ..aicore.rules import GLOBAL_BOUNDS
from . import rules
from .job import Job
from .slots import Slot


class Origin(NamedTuple):
    """What phase two knew: its line, and its task's place among each open trace's kernels."""

    site: Site
    places: list[tuple[Trace, int]]


class _Padded(Launch):
    """A launch on flat arrays that end in padding. Its record has the tensors' own shapes."""

    def __init__(
        self, passed: Sequence[Slot | None], name: str, cores: int, site: Site, auto_sync: bool
    ) -> None:
        """`passed` has an item for each of the first arrays: None for one that is no tensor."""
        super().__init__(name, cores, site, auto_sync)
        self._passed = iter(passed)
        self.slots: dict[Slot, GlobalArray] = {}
        self.has_padding = False

    def add_array(self, name: str, array: np.ndarray) -> GlobalArray:
        added = super().add_array(name, array)
        if slot := next(self._passed, None):
            self.slots[slot], shape = added, slot.shape
            added.argument.shape, added.argument.nbytes = shape, math.prod(shape) * array.itemsize
            self.has_padding = self.has_padding or added.argument.nbytes < array.nbytes
        return added


class Rehearsal(_Padded):
    """A run that leaves no trace, and ends at the first mistake without reporting it."""

    def publish(self) -> None:
        """A rehearsal is added to no trace."""

    def report(self, rule: Rule, what: str, site: Site, others: Others = (), fix: str = "") -> None:
        if not rule.always_warns:
            raise RuntimeError(what)

    def print(self, text: str) -> None:
        """A rehearsal prints nothing."""


class TaskLaunch(_Padded):
    def __init__(
        self, origin: Origin, job: Job, passed: Sequence[Slot | None], name: str, cores: int,
        site: Site, auto_sync: bool,
    ) -> None:  # fmt: skip
        super().__init__(passed, name, cores, origin.site, auto_sync)
        self._origin, self._job = origin, job
        self._task: Task | None = None

    def publish(self) -> None:
        """The run takes the place of its task, so that a trace lists it once and in order."""
        for trace, at in self._origin.places:
            if at < len(trace.kernels) and isinstance(task := trace.kernels[at], Task):
                self._task, trace.kernels[at] = task, self.run

    def retime(self, guess: Stage) -> float:
        """Give the task the run's time in place of one guessed from bytes. Returns the change."""
        late = self.run.duration_us - operator_work(self.chip, (guess,)).duration_us
        if task := self._task:
            task.nbytes += self.run.bytes_moved - guess.nbytes
            task.flops += self.run.flops
            retime(task, task.duration_us + late, [trace for trace, _at in self._origin.places])
        return late

    def report(self, rule: Rule, what: str, site: Site, others: Others = (), fix: str = "") -> None:
        if rule is GLOBAL_BOUNDS:
            rule, what, fix = self._out_of_bounds(what, fix)
        if site is not self.run.site:
            others = [*others, (_("Launched"), self.run.site)]
        super().report(rule, what, site, others, fix)

    def _out_of_bounds(self, what: str, fix: str) -> tuple[Rule, str, str]:
        """Say what the tiling function had to do with it."""
        job, words = self._job, re.findall(r"\w+", what, re.ASCII)
        *_tensors, workspace = self.slots.values()
        tiling = self.arrays[self.arrays.index(workspace) + 1] if job.is_compiled else None
        if job.is_compiled and workspace.name in words:
            asked = _("Tiling asks for {total:,} bytes, and the system takes the first {system:,}.")
            asked = asked.format(
                total=job.system_workspace + job.workspace, system=job.system_workspace
            )
            return rules.SMALL_WORKSPACE, sentences(what, asked), ""
        if tiling and tiling.name in words:
            fix = _("Use one struct on both sides. After SaveToBuffer, call SetDataSize.")
        elif self.has_padding:
            what = sentences(what, _("Sizes include any padding that follows the tensor."))
        return GLOBAL_BOUNDS, what, fix
