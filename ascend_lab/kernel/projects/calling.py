"""A built operator behind its aclnn calls. Phase one does what CANN's does, and no more."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ascend_lab import config, sites
from ascend_lab.errors import Refusal
from ascend_lab.host.addresses import DEVICE_ADDRESSES
from ascend_lab.host.ops import checks
from ascend_lab.host.ops.declaration import Natural
from ascend_lab.messages import _, sentences
from ascend_lab.spec import dtypes, statuses
from ascend_lab.spec.chips import MiB
from ascend_lab.spec.units import BLOCK_BYTES

from .. import ascendc
from ..aicore.launch import Launch
from ..custom import rules
from ..custom.calling import Arguments, CustomOperator, combination, has_no_output
from ..custom.job import Job
from ..custom.planning import members
from ..custom.prototype import Attribute, Port
from ..custom.slots import Slot
from ..runs.run import KernelRun
from . import socs
from .building import Built
from .host import Host, HostCall, HostTensor
from .kernels import Binary
from .opdef import Notes, OpDef

MAX_RANK = 25
MAX_MEMBERS = 256  # of a dynamic input or output
_GRAPH_FAILED = 0xFFFFFFFF
_ATTRIBUTE_TYPES = {"int": np.int64, "float": np.float32, "bool": np.bool_}


class CompiledOperator(CustomOperator):
    def __init__(self, built: Built) -> None:
        super().__init__(built.opdef().prototype)
        self._built, self._host = built, Host(built.host)
        self._library = cache(ascendc.Library)

    def _opdef(self) -> tuple[OpDef, Sequence[Binary | None]]:
        family, binaries = socs.family(config.chip().name), self._built.binaries
        if family not in binaries:
            cause = socs.advice(self.prototype.name, list(binaries))
            raise Refusal(statuses.ACLNN_ERR_INNER_FIND_KERNEL_ERROR, cause)
        return self._built.opdef(family), binaries[family]

    def _job(self, arguments: Arguments) -> Job | None:
        opdef, binaries = self._opdef()
        prototype = opdef.prototype
        at = combination(prototype.ports, arguments.tensors, opdef.strict_formats)
        _check_strides(opdef, arguments)
        if has_no_output(prototype, arguments.tensors):
            return None
        binary = binaries[at]
        if binary is None:
            cause = _("The model has no kernels for {dtype}.")
            listed = ", ".join(dict.fromkeys(port.dtypes[at].name for port in prototype.ports))
            raise Refusal(statuses.ACLNN_ERR_INNER_FIND_KERNEL_ERROR, cause.format(dtype=listed))
        call = _host_call(opdef, arguments, at)
        tiled = _asked(self._host.tile, call, statuses.ACLNN_ERR_INNER_TILING_ERROR)
        key = tiled["key"]
        if key not in binary.libraries:
            what = _("Tiling sets the key {key}, but {kernel} is built only for: {keys}.")
            keys = ", ".join(map(str, sorted(binary.libraries))) or "-"
            what = what.format(key=key, kernel=opdef.kernel_name, keys=keys)
            rules.TILING_KEY.report(what, sites.caller())
            raise Refusal(statuses.ACLNN_ERR_INNER_FIND_KERNEL_ERROR, what)
        kernel = self._library(binary.libraries[key])[str(key)]
        job = _CompiledJob(opdef, kernel, tiled, call)
        if binary.needs_system_workspace and job.system_workspace < _system_workspace():
            what = _("Tiling asks for {total:,} bytes, but a Matmul object needs {system:,}.")
            what = what.format(total=job.system_workspace, system=_system_workspace())
            rules.SMALL_WORKSPACE.report(what, sites.caller())
        return job

    def _infer(self, arguments: Arguments) -> list[Natural]:
        """The outputs' shapes and types, for a session: from op_host, or else from the OpDef."""
        opdef, _binaries = self._opdef()
        prototype = opdef.prototype
        at = combination(prototype.ports, arguments.tensors)
        call = _host_call(opdef, arguments, at)
        outputs = [
            list(tensors) or [HostTensor(port.dtypes[at], port.formats[at], (), ())]
            for port, tensors in zip(prototype.outputs, call.outputs)
        ]
        inputs = dict(zip((port.name for port in prototype.inputs), call.inputs))
        for port, tensors in zip(prototype.outputs, outputs):
            if like := inputs.get(opdef.shapes_like.get(port.name, port.name)):
                tensors[0] = tensors[0]._replace(shape=like[0].shape)
            elif not self._built.declared["infers_shapes"] and not arguments.tensors[port.name]:
                message = _("{op} has no InferShape, so pass its output {name} yourself.")
                raise ValueError(message.format(op=prototype.name, name=port.name))
        code = statuses.ACLNN_ERR_INNER_INFERSHAPE_ERROR
        try:
            found = iter(_asked(self._host.infer, call._replace(outputs=outputs), code)["outputs"])
        except Refusal as refusal:  # phase one never infers shapes, so give the cause here
            raise ValueError(refusal.cause) from None
        firsts = [[next(found) for _tensor in tensors][0] for tensors in outputs]
        return [(tuple(shape), dtypes.from_code(type)) for shape, type in firsts]


def _system_workspace() -> int:
    """What GetLibApiWorkSpaceSize gives."""
    return (16 if config.chip().arch == 2201 else 2) * MiB


def _check_strides(opdef: OpDef, arguments: Arguments) -> None:
    inputs = {port.name for port in opdef.prototype.inputs}
    for name, given in arguments.tensors.items():
        for tensor in members(given):
            if tensor.rank > MAX_RANK or len(members(given)) > MAX_MEMBERS:
                cause = _("{name} may have at most {rank} axes, and a list {count} tensors.")
                raise checks.invalid(cause, name=tensor.name, rank=MAX_RANK, count=MAX_MEMBERS)
            if tensor.spec.is_dense or name in opdef.keeps_strides:
                continue
            if name not in inputs:
                cause = _(
                    "{name} is strided. CANN would let the kernel write it as if it were not."
                )
                raise checks.invalid(cause, name=tensor.name)
            if not opdef.auto_contiguous:
                cause = _('{name} is strided. Make it dense, or add .AutoContiguous() to "{port}".')
                raise Refusal(statuses.ACLNN_ERR_INNER, cause.format(name=tensor.name, port=name))


def _host_call(opdef: OpDef, arguments: Arguments, at: int) -> HostCall:
    def tensors(port: Port) -> list[HostTensor]:
        dtype, format = port.dtypes[at], port.formats[at]
        if port.name in arguments.values:
            values = np.array(arguments.values[port.name]).astype(dtype.numpy)
            return [HostTensor(dtype, format, values.shape, values.shape, values)]
        return [
            HostTensor(
                dtype, format, each.shape,
                each.spec.storage_shape if format in checks.PRIVATE_FORMATS else each.shape,
            )
            for each in members(arguments.tensors[port.name])
        ]  # fmt: skip

    def attribute(attr: Attribute) -> np.ndarray | str:
        value, type = arguments.attrs[attr.name], attr.type.removeprefix("list_")
        return value if type == "string" else np.array(value, _ATTRIBUTE_TYPES[type])

    prototype = opdef.prototype
    inputs, outputs = (list(map(tensors, ports)) for ports in (prototype.inputs, prototype.outputs))
    attrs = list(map(attribute, prototype.attrs))
    return HostCall(prototype.name, config.chip().name, inputs, outputs, attrs)


def _asked(function: Callable[[HostCall], Notes], call: HostCall, code: int) -> Notes:
    """The answer of a host function that neither crashed nor failed."""
    is_tiling = code == statuses.ACLNN_ERR_INNER_TILING_ERROR
    name = (_("The tiling function of {op}") if is_tiling else _("The inference of {op}")).format(
        op=call.op
    )
    try:
        answer = function(call)
    except ascendc.Crash as crash:
        what, fix = sentences(_("{name} crashes.").format(name=name), str(crash)), ""
        if f"{DEVICE_ADDRESSES.start:#x}"[:-5] in str(crash):
            fix = _("A tensor's data is on the device. Declare the input ValueDepend to read it.")
        others = [(_("Phase one"), sites.caller())] if crash.site else []
        rules.TILING_CRASH.report(what, crash.site or sites.caller(), others, fix=fix)
        raise Refusal(code, what) from None
    if answer["status"]:
        cause = _("{name} returns {status}, where success is GRAPH_SUCCESS.")
        status = "GRAPH_FAILED" if answer["status"] == _GRAPH_FAILED else hex(answer["status"])
        raise Refusal(code, cause.format(name=name, status=status))
    return answer


class _CompiledJob(Job):
    is_compiled = True

    def __init__(self, opdef: OpDef, kernel: ascendc.Kernel, tiled: Notes, call: HostCall) -> None:
        asked = sum(tiled["workspaces"])
        self.system_workspace = min(asked, _system_workspace())
        self.workspace = asked - self.system_workspace
        self.zeroed, self.keeps_strides = opdef.zeroed, opdef.keeps_strides
        self._opdef, self._kernel, self._tiled = opdef, kernel, tiled
        self._tensors = [*call.inputs, *call.outputs]
        self._tables: np.ndarray | None = None

    def arguments(self, slots: Sequence[Slot], arrays: Sequence[np.ndarray]) -> Sequence[object]:
        """A tensor that was left out is a null pointer."""
        words = [word for slot in slots if slot.pads_members for word in _list_table(slot)]
        self._tables = np.array(words, np.uint64).view(np.uint8) if words else None
        arguments: list[object] = list(arrays)
        for at, (slot, tensors) in enumerate(zip(slots, self._tensors)):
            if not slot.values and not slot.pads_members:
                given = [each.values.tobytes() for each in tensors if each.values is not None]
                arguments[at] = given[0] + bytes(-len(given[0]) % BLOCK_BYTES) if given else None
        return arguments

    def launch(self, arguments: Sequence[object], make: Callable[..., Launch]) -> KernelRun:
        tiled = self._tiled
        run = self._kernel.launch(
            tiled["cores"],
            [*arguments, bytes(tiled["data"])],
            make=lambda _key, *rest: make(self._opdef.kernel_name, *rest),
            tiling_key=tiled["key"],
            workspace=self._tables,
        )
        run.detail["tiling_key"] = tiled["key"]
        return run


def _list_table(slot: Slot) -> list[int]:
    """As CANN lays out a list: where the addresses start, each tensor's shape, each address.

    operator_entry.h adds the array's address to each offset.
    """
    count, shapes = len(slot.values), []
    for at, value in enumerate(slot.values):
        shape = value.shape or (1,)
        shapes += [len(shape) | (at or count) << 32, *shape]
    offsets = [start * slot.dtype.itemsize for start in slot.starts()[:-1]]
    table = [8 * (1 + len(shapes)), *shapes, *offsets]
    return [len(table), count, *table]
