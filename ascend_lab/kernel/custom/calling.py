"""What every custom operator shares, in Python or in C++: its two calls, and phase one's checks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ascend_lab import acl
from ascend_lab.errors import Refusal
from ascend_lab.host import dispatch, ops
from ascend_lab.host.ops import checks
from ascend_lab.host.ops.declaration import CACHED_PLANS, Natural
from ascend_lab.host.ops.graph import Symbol
from ascend_lab.messages import _, language
from ascend_lab.spec import dtypes
from ascend_lab.spec.constants import member_name

from .job import Job
from .planning import KernelGraph, KernelPlan, members
from .prototype import Port, Prototype

LIBRARY = "cust_opapi"
# A custom operator hides a built-in one of the same name, as in CANN. These names are refused,
# because sessions and lessons rely on the built-in operators.
_RELIED_ON = """
    Abs Add Addmm Addr Adds Amax BatchMatMul Cast Cat Copy Div Divs Exp Gelu LayerNorm Log Matmul
    Mean Mm Mul Muls Neg Permute ReduceSum Relu RmsNorm Rsqrt Sigmoid Silu Softmax Sqrt Sub Subs
    Tanh
"""
_Self = TypeVar("_Self", bound="CustomOperator")


class Arguments(NamedTuple):
    """One call's arguments, by their names in the prototype."""

    tensors: dict[str, Any]  # a Tensor, a list of them if it is dynamic, or None
    values: dict[str, Any]  # the inputs that are given as arrays of numbers
    attrs: dict[str, Any]  # with defaults in place of NULL


class CustomOperator(ops.Operator):
    """What `define` and `load_project` return. As a `with` block, it is removed at the end."""

    def __init__(self, prototype: Prototype) -> None:
        self.prototype = prototype
        parameters = prototype.parameters
        names = {p.field.name: p.name for p in parameters if isinstance(p.field, Port)}
        inputs = [names[port.name] for port in prototype.inputs if not port.array_type]
        optional = [p for p in parameters if p.field.kind == "optional"]
        super().__init__(
            f"{prototype.call_name}({', '.join(f'{p.ctype} {p.name}' for p in parameters)})",
            self._list_kernels,
            header=prototype.header,
            outputs=[names[port.name] for port in prototype.written],
            defaults={p.name: p.field.default for p in optional if not isinstance(p.field, Port)},
            may_alias=inputs,  # the kernel's own checks then see one array under both names
            checks_workspace=True,
            library=LIBRARY,
            doc=f"The custom operator {prototype.name}. Its kernel runs on the model.",
        )
        self._inputs = inputs
        self._planned_for: object = None
        self._replaced: ops.Operator | None = None

    def _job(self, arguments: Arguments) -> Job | None:
        """Check the call and tile it. None if there is nothing to launch."""
        raise NotImplementedError

    def _infer(self, arguments: Arguments) -> list[Natural]:
        """Each output's shape (a list of them, if it is dynamic) and dtype."""
        raise NotImplementedError

    def __repr__(self) -> str:
        names = ", ".join(param.name for param in self.params)
        return f"<custom operator: {self.phase_one.name}({names}) and {self.name}>"

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Put back the definition that this one replaced, if there was one."""
        if ops.OPERATORS.get(self.name) is self:
            del ops.OPERATORS[self.name]
            if self._replaced is not None:
                ops.register(self._replaced)

    def register(self: _Self) -> _Self:
        """Make both calls appear in `acl`, in place of an earlier definition."""
        earlier = ops.OPERATORS.get(self.name)
        if earlier is not self:
            self._replaced = earlier
            ops.register(self)
            for phase in (self.phase_one, self.phase_two):
                # `acl` caches functions; drop the replaced operator's
                vars(acl).pop(phase.name, None)
        return self

    def plan(self, *args: Any) -> ops.Plan:
        """Like CANN, tile once for equal arguments. A reset forgets, as may a change of chip."""
        ledger, key = dispatch.ledger(), (language(), repr(args))
        if self._planned_for is not ledger.recorder or len(self._plans) >= CACHED_PLANS:
            self._planned_for, self._plans = ledger.recorder, {}
        if key not in self._plans:
            graph = KernelGraph()
            self._list_kernels(graph, self._named(args))
            self._plans[key] = KernelPlan(graph, [param.name for param in self.params])
        return self._plans[key]

    def _list_kernels(self, graph: KernelGraph, named: dict[str, Any]) -> None:
        for name, _ctype, field in self.prototype.parameters:
            if named[name] is None and field.kind != "optional":
                raise checks.null(name)
            if field.kind == "dynamic" and None in named[name]:
                raise checks.null(f"{name}[{named[name].index(None)}]")
        arguments = self._arguments(named)
        for given in arguments.tensors.values():
            for tensor in members(given):
                graph.view(tensor)  # checks its descriptor
        if job := self._job(arguments):
            graph.add_kernel(self.prototype, arguments.tensors, job)

    def _arguments(self, named: dict[str, Any]) -> Arguments:
        found = Arguments({}, {}, {})
        for name, _ctype, field in self.prototype.parameters:
            value = named[name]
            if isinstance(field, Port):
                found.tensors[field.name] = None if field.array_type else value
                if field.array_type and value is not None:
                    found.values[field.name] = value
                continue
            value = field.default if value is None else value
            if field.type.endswith("float"):  # C passes a double, and CANN keeps a float
                with np.errstate(over="ignore"):
                    value = np.array(value, np.float32).tolist()
            found.attrs[field.name] = tuple(value) if field.type.startswith("list") else value
        return found

    def _natural_outputs(self, args: dict[str, Any]) -> list[Natural]:
        """For a session, which allocates outputs. If inference fails, phase one will say why."""
        outputs = self.prototype.outputs
        for port, name in zip(outputs, self.outputs):
            if port.kind == "dynamic" and args[name] is None:
                message = _("{operator} needs the argument {name}.")
                raise TypeError(message.format(operator=self.name, name=name))
        if all(args[name] is not None for name in self.outputs):
            return []
        try:
            return self._infer(self._arguments(self._named(list(args.values()))))
        except (Refusal, TypeError):
            listed = self.prototype.inputs[0].dtypes if self.prototype.inputs else ()
            first = self._first_input(args).dtype
            at = listed.index(first) if first in listed else 0
            # An output that lists the same types as the input takes the input's, even an
            # unsupported one. The refusal then names the input, and not a mismatch between the two.
            return [((), first if port.dtypes == listed else port.dtypes[at]) for port in outputs]


def require_free_name(prototype: Prototype) -> None:
    name = prototype.name
    known = ops.OPERATORS.get(prototype.call_name)
    is_relied_on = name.removeprefix("Inplace") in _RELIED_ON.split()
    if (known and known.library != LIBRARY and is_relied_on) or name.endswith("GetWorkspaceSize"):
        message = _('op is "{op}", but the name {call} is taken by CANN. Try "{op}Custom".')
        raise ValueError(message.format(op=name, call=prototype.call_name))


def has_no_output(prototype: Prototype, tensors: dict[str, Any]) -> bool:
    """Whether there is no output to compute. CANN then neither tiles nor launches."""
    given = [tensor for port in prototype.written for tensor in members(tensors[port.name])]
    return bool(prototype.written) and all(tensor.is_empty for tensor in given)


def combination(ports: Sequence[Port], tensors: dict[str, Any], strict: bool = False) -> int:
    """The first position in the prototype's lists that fits. CANN builds a kernel for each."""
    pairs = [
        (tensor, port) for port in dict.fromkeys(ports) for tensor in members(tensors[port.name])
    ]
    positions = range(len(ports[0].dtypes) if ports else 1)
    for at in positions:
        if all(_fits(tensor, port, at, strict) for tensor, port in pairs):
            return at
    listed = (
        _listing(((p.dtypes[at], p.formats[at]) for _t, p in pairs), strict) for at in positions
    )
    raise checks.invalid(
        _("({names}) are {given}, but the prototype lists only {listed}."),
        names=", ".join(tensor.name for tensor, _port in pairs),
        given=_listing(((tensor.dtype, tensor.format) for tensor, _port in pairs), strict),
        listed=", ".join(dict.fromkeys(listed)),
    )


def _fits(tensor: Symbol, port: Port, at: int, strict: bool) -> bool:
    """Formats such as NCHW are mere labels on ND, but a private one is a layout of its own."""
    formats = {tensor.format, port.formats[at]}
    same_layout = len(formats) == 1 or not (strict or formats & checks.PRIVATE_FORMATS)
    return tensor.dtype is port.dtypes[at] and same_layout


def _listing(kinds: Iterable[tuple[dtypes.DType, int]], with_formats: bool) -> str:
    words = [
        f"{dtype} {member_name('aclFormat', format)}"
        if with_formats or format in checks.PRIVATE_FORMATS
        else dtype.name
        for dtype, format in kinds
    ]
    return f"({', '.join(words)})"
