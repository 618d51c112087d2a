"""Records of the published kernels, made without data: the real ones move gigabytes.

They hold what a launch would record. tests/cost/test_dry_runs.py checks that, at a smaller size.
"""

from dataclasses import replace

from ascend_lab.kernel.aicore import budget, table
from ascend_lab.kernel.aicore.core import Core, Kind
from ascend_lab.kernel.aicore.cube_operands import Matrix
from ascend_lab.kernel.aicore.cube_pipeline import CubePipeline
from ascend_lab.kernel.aicore.dtypes import DataType, float16
from ascend_lab.kernel.aicore.launch import Launch
from ascend_lab.kernel.aicore.pipes import MTE2, MTE3, S, V
from ascend_lab.kernel.runs.record import (
    LOAD,
    MAX_INSTRUCTIONS,
    MOVE,
    STORE,
    Argument,
    GmRange,
    LocalRange,
)
from ascend_lab.sites import Line
from ascend_lab.spec import rates
from ascend_lab.spec.chips import CHIPS
from ascend_lab.tiling import MatmulPlan

CHIP = CHIPS["Ascend910B1"]
ROWS = {row.name: Kind(*row.facts) for row in table.rows().values() if "." not in row.key}


def _launch(cores, nbytes, uncached=()):
    launch = Launch("dry run", cores, Line("", 0, ""))
    launch.chip, launch.run.chip = CHIP, CHIP.name
    launch.instructions_per_core = MAX_INSTRUCTIONS // cores
    launch.tick = lambda: None
    launch.run.arguments = [Argument(name, "array", nbytes=size) for name, size in nbytes.items()]
    launch.run.detail["uncached"] = list(uncached)
    started = [Core(launch, index) for index in range(cores)]
    launch.run.per_core = [core.record for core in started]
    return launch.run, started


def _repeat(core, count, body):
    """Call body(0) to body(count - 1). Once the record is full, one call stands for the rest."""
    for index in range(count):
        if core.count < core.room:
            body(index)
            continue
        totals, core.record.dropped = core.record.dropped, {}
        body(index)
        parts, core.record.dropped = core.record.dropped, totals
        for part in parts.values():
            core.record.add(part, count - index)
        return


def elementwise(length, cores, tile, buffers, *, dtype="float16", inputs=("x", "y"),
                steps=(("add", "x", "y"),), scalar=False, uncached=False):  # fmt: skip
    """Copy in, compute `steps` into z, copy out; each tensor in a ring of `buffers` tiles."""
    dtype = DataType(dtype)
    names = (*inputs, "z")
    run, started = _launch(cores, dict.fromkeys(names, length * dtype.size), inputs * uncached)
    share = length // cores
    for core in started:
        rings = {
            name: budget.reserve(core, name, "queue", "VECIN", buffers, tile * dtype.size)
            for name in names
        }
        _elementwise_core(core, rings, share, tile, dtype, inputs, steps, scalar)
    return run


def _elementwise_core(core, rings, share, tile, dtype, inputs, steps, scalar):
    order = core.order
    # The events after which each slot's inputs, and its output, may be filled again.
    computed = [order.signal(V) for _slot in rings["z"]]
    stored = [order.signal(MTE3) for _slot in rings["z"]]
    pipe = S if scalar else V

    def one_tile(index, count=tile):
        slot, nbytes = index % len(rings["z"]), count * dtype.size
        start = core.index * share + index * tile
        local = {name: LocalRange(ring[slot].name, 0, nbytes) for name, ring in rings.items()}
        core.tile = index
        order.wait(MTE2, computed[slot])
        for name in inputs:
            gm = GmRange(name, start, start + count)
            core.emit(Kind("data_copy", MTE2, LOAD), dtype, count, gm=gm, writes=(local[name],))
        order.wait(pipe, order.signal(MTE2))
        order.wait(pipe, stored[slot])
        if scalar:
            _repeat(core, count, one_element)
        else:
            for op, *sources in steps:
                reads = tuple(local[name] for name in sources)
                kind = Kind(op, V, MOVE) if op == "data_copy" else ROWS[op]
                core.emit(kind, dtype, count, reads=reads, writes=(local["z"],))
        computed[slot] = order.signal(pipe)
        order.wait(MTE3, computed[slot])
        gm = GmRange("z", start, start + count)
        core.emit(Kind("data_copy", MTE3, STORE), dtype, count, gm=gm, reads=(local["z"],))
        stored[slot] = order.signal(MTE3)

    def one_element(_index):
        for op in ("get_value", "get_value", "set_value"):
            core.emit(ROWS[op], dtype, 1)

    full, tail = divmod(share, tile)
    _repeat(core, full, one_tile)
    if tail:
        one_tile(full, tail)


def copy(shape, cores, tile, *, passes=1, slices=1, whole=None, position="VECIN"):
    """Load a float16 matrix in tiles: `passes` times over each of `slices` groups of columns.

    Cores share out the rows, unless each loads the `whole` matrix past L2: "together" in one
    order, or "staggered".
    """
    rows, columns = shape
    run, started = _launch(cores, {"x": rows * columns * 2}, ["x"] if whole else [])
    down = (rows if whole else rows // cores) // tile[0]
    across = -(-columns // slices // tile[1])
    for core in started:
        (buffer,) = budget.reserve(core, "tile", "tensor", position, 1, 2 * tile[0] * tile[1])
        writes = (LocalRange(buffer.name, 0, buffer.stop),)

        def load(index, core=core, writes=writes):
            part, index = divmod(index, passes * down * across)
            row, column = divmod(index % (down * across), across)
            if whole == "staggered":
                row = (row + core.index * down // cores) % down
            elif not whole:
                row += core.index * down
            column = part * columns // slices + column * tile[1]
            width = min(tile[1], columns - column)
            start = row * tile[0] * columns + column
            gm = GmRange("x", start, start + (tile[0] - 1) * columns + width)
            count = tile[0] * width
            kind = Kind("data_copy_pad", MTE2, LOAD)
            core.emit(kind, float16, count, tile[0], gm=gm, writes=writes)

        _repeat(core, slices * passes * down * across, load)
    return run


def matmul(shape, single, base, *, out="float16", unit_flag=False, constant=False, **buffering):
    """A float16 product with B transposed. A `constant` tiling leaves no scalar code to run."""
    m, n, k = shape
    out = DataType(out)
    plan = replace(MatmulPlan(m, n, k, *single, *base, 2, CHIP, transpose_b=True), **buffering)
    run, started = _launch(plan.cores, {"a": m * k * 2, "b": n * k * 2, "c": m * n * out.size})
    for core, share in zip(started, plan.shares):
        pipeline = CubePipeline(core, plan, unit_flag)
        a = Matrix("a", share.row * k, float16, (m, k))
        b = Matrix("b", share.column * k, float16, (n, k))
        c = Matrix("c", share.row * n + share.column, out, (m, n))
        pipeline.start(a, b, None, share.rows, share.columns, k)
        for block in pipeline.blocks():
            pipeline.multiply(block)
            pipeline.drain(block, out, c.piece(*block)[0])
        if constant:
            _without_scalar_code(core.record)
    return run


def _without_scalar_code(record):
    record.instructions = [
        item._replace(op="pipe_barrier", pace=rates.ISSUE_CYCLES) if item.op == "iterate" else item
        for item in record.instructions
    ]
    record.dropped = {key: tally for key, tally in record.dropped.items() if tally.op != "iterate"}
