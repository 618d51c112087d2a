"""When each instruction of a kernel would run. Every time here is modelled.

A core's pipes run side by side, each in order, and wait for each other where the record says so.
Cores meet where they wait for a signal, and in the memory system: the busier that is, the longer
every copy takes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ascend_lab.spec import rates
from ascend_lab.spec.chips import CHIPS

from .cost_memory import traffic
from .cost_pipes import Job, Pricer, Program
from .record import PIPES, RunFacts

__all__ = ["CoreTiming", "Timing", "simulate"]

# Above this part of the time in use, the memory system is called the limit.
SATURATED = 0.8


@dataclass(frozen=True, repr=False)
class CoreTiming:
    """One core, in microseconds since the launch."""

    starts_us: tuple[float, ...]  # of each of `CoreRun.instructions`
    ends_us: tuple[float, ...]
    end_us: float  # instructions past the end of the record included
    busy_us: dict[str, float]  # by pipe; likewise


@dataclass(frozen=True, repr=False)
class Timing:
    """A kernel's modelled time, and where it goes."""

    duration_us: float
    startup_us: float
    per_core: tuple[CoreTiming, ...]  # in the order of `KernelRun.per_core`
    busy_us: dict[str, float]  # for each pipe in use, the mean over the cores, as profilers give
    memory_us: float  # how long the shared memory system is busy
    memory_bytes: int  # what reaches global memory itself, behind L2
    l2_hit_rate: float

    @property
    def utilisation(self) -> dict[str, float]:
        """For each pipe in use, the part of the time after start-up in which it is busy."""
        working = self.duration_us - self.startup_us
        return {pipe: busy / working for pipe, busy in self.busy_us.items()}

    @property
    def bottleneck(self) -> str:
        """The busiest pipe."""
        return max(self.busy_us, key=self.busy_us.__getitem__, default="S")

    @property
    def limit(self) -> str:
        """What to work on: "start-up", "memory" (move fewer bytes), or the busiest pipe."""
        working = self.duration_us - self.startup_us
        if self.startup_us > working:
            return "start-up"
        return "memory" if self.memory_us > SATURATED * working else self.bottleneck

    def __repr__(self) -> str:
        pipes = ", ".join(f"{pipe} {part:.0%}" for pipe, part in self.utilisation.items())
        return f"<Timing: {self.duration_us:.2f} us modelled, limit {self.limit}; {pipes}>"


class _Schedule(NamedTuple):
    """A `CoreTiming` in cycles since the core's first instruction."""

    starts: list[float]
    ends: list[float]
    end: float
    busy: dict[str, float]


def simulate(run: RunFacts) -> Timing:
    """Time `run` on the chip that it ran on."""
    chip = CHIPS[run.chip]
    shared = traffic(run, chip)
    multiplying = sum(any(i.pipe == "M" for i in core.work()) for core in run.per_core)
    pricer = Pricer(chip, shared, cube_users=2 if multiplying > run.cores else 1)
    programs = [pricer.program(core) for core in run.per_core]
    kind_of = list(range(len(programs)))
    if not any(program.waits for program in programs):
        kinds: dict[Program, int] = {}
        kind_of = [kinds.setdefault(program, len(kinds)) for program in programs]
        programs = list(kinds)

    memory_us = shared.busy_us(chip)
    schedules = _settle(programs, memory_us * chip.clock_mhz)

    startup = rates.startup_us(max(run.cores, len(run.per_core)))
    if run.core_type == "mix":
        startup += rates.MIXED_LAUNCH_US
    timings = [_in_microseconds(schedule, startup, chip.clock_mhz) for schedule in schedules]
    per_core = tuple(timings[kind] for kind in kind_of)
    busy = {pipe: sum(core.busy_us[pipe] for core in per_core) for pipe in PIPES}
    return Timing(
        duration_us=max((core.end_us for core in per_core), default=startup),
        startup_us=startup,
        per_core=per_core,
        busy_us={pipe: total / len(per_core) for pipe, total in busy.items() if total},
        memory_us=memory_us,
        memory_bytes=round(shared.memory_bytes),
        l2_hit_rate=shared.hit_rate,
    )


def _in_microseconds(schedule: _Schedule, startup: float, clock_mhz: int) -> CoreTiming:
    return CoreTiming(
        tuple(startup + cycle / clock_mhz for cycle in schedule.starts),
        tuple(startup + cycle / clock_mhz for cycle in schedule.ends),
        startup + schedule.end / clock_mhz,
        {pipe: cycles / clock_mhz for pipe, cycles in schedule.busy.items()},
    )


def _settle(programs: list[Program], memory_cycles: float) -> list[_Schedule]:
    """Schedule the programs with the slowdown of copies that their own traffic causes.

    Slower copies make a longer run, which leaves memory less busy, which makes copies faster.
    One slowdown is consistent with itself. The length of the run is nearly linear in it, so a few
    secant steps find it.
    """

    def attempt(slowdown: float) -> tuple[list[_Schedule], float]:
        schedules = _schedule_all(programs, slowdown)
        return schedules, max((schedule.end for schedule in schedules), default=0.0)

    slowdown = 1.0
    schedules, length = attempt(slowdown)
    if not memory_cycles:
        return schedules
    slope = length  # first guess: the run grows in proportion, as if it were all copies
    for _ in range(12):
        better = _consistent(lambda s: length + slope * (s - slowdown), memory_cycles)  # noqa: B023
        if abs(better - slowdown) < 1e-4 * slowdown:
            break
        schedules, longer = attempt(better)
        slope = max(0.0, (longer - length) / (better - slowdown))
        slowdown, length = better, longer
    return schedules


def _consistent(length: Callable[[float], float], memory_cycles: float) -> float:
    """The slowdown at which memory is as busy as that slowdown implies, by bisection."""
    low, high = 1.0, 1e4
    for _ in range(40):
        middle = (low * high) ** 0.5
        # `rates.combined`, solved for the part of the time in which memory is busy.
        busy_part = (1 - middle**-rates.CONTENTION) ** (1 / rates.CONTENTION)
        if busy_part * length(middle) < memory_cycles:
            low = middle
        else:
            high = middle
    return high


def _schedule_all(programs: list[Program], slowdown: float) -> list[_Schedule]:
    """Schedule the cores in turn, each until it waits for another, until all have ended."""
    ends: list[list[float]] = [[] for _program in programs]
    lengths = [len(program.jobs) for program in programs]
    schedules: dict[int, _Schedule] = {}
    cores = [_schedule(each, slowdown, ends[at], ends, lengths) for at, each in enumerate(programs)]
    while len(schedules) < len(programs):
        for at, core in enumerate(cores):
            if at not in schedules and (done := next(core)):
                schedules[at] = done
    return [schedules[at] for at in range(len(programs))]


def _schedule(
    program: Program,
    slowdown: float,
    ends: list[float],
    all_ends: list[list[float]],
    lengths: list[int],
) -> Iterator[_Schedule | None]:
    """Give each instruction the earliest time that its pipe and its dependencies allow.

    It yields None while it needs a time that another core has not reached, and then the result.
    """
    waits = dict(program.waits)
    latency = rates.COPY_LATENCY_CYCLES * slowdown
    free = dict.fromkeys(PIPES, 0.0)
    busy = dict.fromkeys(PIPES, 0.0)
    starts: list[float] = []
    for pipe, cycles, after, _tile, shared, conflicts in program.jobs:
        if pipe != "S":
            free["S"] += rates.ISSUE_CYCLES
            busy["S"] += rates.ISSUE_CYCLES
        ready = free["S"]
        for index in after:
            if ends[index] > ready:
                ready = ends[index]
        for core, index in waits.get(len(ends), ()):
            if index < lengths[core]:  # else it is past the end of that core's record
                while index >= len(all_ends[core]):
                    yield None
                ready = max(ready, all_ends[core][index])
        start = ready if ready > free[pipe] else free[pipe]
        # A copy's request goes out as soon as it is ready, even while the one before it runs.
        end = max(ready + latency, start) + cycles * slowdown if shared else start + cycles
        free[pipe] = end
        free["MTE2"] += conflicts
        busy[pipe] += end - start
        starts.append(start)
        ends.append(end)
    end = max(ends, default=0.0)
    if program.rest:
        end += _extrapolate(program, slowdown, ends, busy)
    yield _Schedule(starts, ends, end, busy)


def _extrapolate(
    program: Program, slowdown: float, ends: list[float], busy: dict[str, float]
) -> float:
    """Cycles for the work past the end of the record, which is also added to `busy`.

    Its pipes are taken to overlap as well as they did in the record's steady state.
    """

    def cycles(job: Job) -> float:
        return job.cycles * slowdown if job.shared else job.cycles

    jobs = program.jobs
    # Whole tiles, without the first, which fills the pipeline, and the last, which is cut short.
    edges = [i for i in range(1, len(jobs)) if jobs[i].tile != jobs[i - 1].tile]
    first, last = (edges[len(edges) // 4], edges[-1]) if len(edges) > 1 else (0, len(jobs))
    elapsed = max(ends[:last], default=0.0) - max(ends[:first], default=0.0)
    work = sum(map(cycles, jobs[first:last]))
    pace = elapsed / work if work else 1.0

    kept = dict.fromkeys(PIPES, 0.0)
    for job in jobs:
        kept[job.pipe] += cycles(job)
    rest = dict.fromkeys(PIPES, 0.0)
    for job, count in program.rest:
        rest[job.pipe] += cycles(job) * count
    length = max(pace * sum(rest.values()), *rest.values())

    # A pipe is also busy with latency, and the scalar unit with issuing. Both are scaled up from
    # the recorded part.
    issues = sum(count for job, count in program.rest if job.pipe != "S")
    for pipe in PIPES:
        if pipe == "S":
            more = rest[pipe] + issues * rates.ISSUE_CYCLES
        else:
            more = rest[pipe] * (busy[pipe] / kept[pipe] if kept[pipe] else 1)
        busy[pipe] += min(more, length)
    return length
