"""An operator whose parts are Python functions. Unlike CANN, its phase one also infers."""

from __future__ import annotations

import operator
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ascend_lab import config, sites
from ascend_lab.errors import Refusal
from ascend_lab.host.ops import checks
from ascend_lab.messages import _
from ascend_lab.spec import dtypes, statuses

from ..aicore.launch import Launch
from ..asc.jit import JITFunction
from ..runs.run import KernelRun
from .calling import Arguments, CustomOperator, combination, has_no_output, require_free_name
from .context import Context, TensorInfo, Tiling
from .job import Job
from .planning import members
from .prototype import Port, Prototype
from .reading import read_prototype

HostFunction = Callable[[Context], Any]


class _PythonJob(Job):
    def __init__(self, kernel: JITFunction, tiling: Tiling) -> None:
        self.workspace, self.workspace_dtype = tiling.workspace, tiling.workspace_dtype
        self._kernel, self._tiling = kernel, tiling

    def launch(self, arguments: Sequence[object], make: Callable[..., Launch]) -> KernelRun:
        tiling = self._tiling
        return self._kernel.launch(tiling.cores, [*arguments, tiling.data], tiling.constants, make)


class PythonOperator(CustomOperator):
    def __init__(
        self,
        prototype: Prototype,
        infer_shape: HostFunction,
        infer_dtype: HostFunction,
        tiling: HostFunction,
        kernel: JITFunction,
    ) -> None:
        require_free_name(prototype)
        _check_parts(prototype, infer_shape, infer_dtype, tiling, kernel)
        super().__init__(prototype)
        self.infer_shape, self.infer_dtype, self.tiling = infer_shape, infer_dtype, tiling
        self.kernel = kernel

    def _job(self, arguments: Arguments) -> Job | None:
        prototype, tensors = self.prototype, arguments.tensors
        combination(prototype.ports, tensors)
        for port, inferred in zip(prototype.outputs, self._infer(arguments)):
            _check_output(port, tensors[port.name], inferred)
        if has_no_output(prototype, tensors):
            return None
        context = self._context(arguments)
        context.outputs.update({p.name: _info(tensors[p.name]) for p in prototype.outputs})
        tiling = _call(self.tiling, context, statuses.ACLNN_ERR_INNER_TILING_ERROR, self._tiled)
        return _PythonJob(self.kernel, tiling)

    def _context(self, arguments: Arguments) -> Context:
        inputs = {p.name: _info(arguments.tensors[p.name]) for p in self.prototype.inputs}
        return Context(inputs, arguments.attrs, {}, config.chip())

    def _infer(self, arguments: Arguments) -> list[tuple[Any, dtypes.DType]]:
        if not self.prototype.outputs:
            return []
        context, code = self._context(arguments), statuses.ACLNN_ERR_INNER_INFERSHAPE_ERROR
        shapes = _call(self.infer_shape, context, code, self._for_each_output(_shapes))
        found = _call(self.infer_dtype, context, code, self._for_each_output(_dtype))
        return list(zip(shapes, found))

    def _for_each_output(self, convert: Callable[[Port, Any], Any]) -> Callable[[Any], list[Any]]:
        ports = self.prototype.outputs

        def accept(result: Any) -> list[Any]:
            if len(ports) == 1 and not isinstance(result, Mapping):
                result = {ports[0].name: result}
            names = [port.name for port in ports]
            if not isinstance(result, Mapping) or set(result) != set(names):
                message = _("It must return a dict with an entry for each of: {names}.")
                raise TypeError(message.format(names=", ".join(names)))
            return [convert(port, result[port.name]) for port in ports]

        return accept

    def _tiled(self, result: Any) -> Tiling:
        if not isinstance(result, Tiling):
            raise _returned(result, "custom.Tiling(cores, data)")
        if set(result.constants) != set(self.kernel.constexprs):
            message = _("Its constants must have an entry for each of: {names}.")
            raise TypeError(message.format(names=list(self.kernel.constexprs)))
        return result


def define(
    prototype: Any,
    *,
    infer_shape: HostFunction,
    infer_dtype: HostFunction,
    tiling: HostFunction,
    kernel: Any,
) -> CustomOperator:
    """Add an operator to `acl` and to sessions, replacing an earlier one of its name.

    `prototype` is a `Prototype`, or anything that `read_prototype` takes. The three functions run
    on the host, in phase one, and each gets a `Context`. `kernel` is an `@asc.jit` function of the
    inputs, the outputs, the workspace and the tiling data.
    """
    parts = (infer_shape, infer_dtype, tiling, kernel)
    return PythonOperator(read_prototype(prototype), *parts).register()


def _check_parts(prototype: Prototype, *parts: Any) -> None:
    *functions, kernel = parts
    for name, function in zip(("infer_shape", "infer_dtype", "tiling"), functions):
        if not callable(function):
            raise TypeError(_("{name} must be a function of one context.").format(name=name))
    if not isinstance(kernel, JITFunction):
        raise TypeError(_("kernel must be a function marked with @asc.jit."))
    wanted = [port.name for port in prototype.ports]
    wanted += ["workspace", "tiling"]
    given = list(kernel.signature.parameters)
    if len(given) < len(wanted) or given[len(wanted) :] != kernel.constexprs:
        message = _(
            "{kernel} takes ({given}), but the kernel of {op} is called with ({wanted}). "
            "Only asc.ConstExpr parameters may follow."
        )
        given_text, wanted_text = ", ".join(given), ", ".join(wanted)
        raise TypeError(
            message.format(
                kernel=kernel.name, given=given_text, op=prototype.name, wanted=wanted_text
            )
        )


def _call(function: HostFunction, context: Context, code: int, accept: Callable[[Any], Any]) -> Any:
    """Run a host function. An exception is Python's way to return GRAPH_FAILED."""
    name = getattr(function, "__name__", repr(function))
    try:
        result = function(context)
    except Exception as error:
        frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
        own = getattr(function, "__code__", frames[-1].f_code).co_filename
        lines = [
            n for f, n in traceback.walk_tb(error.__traceback__) if f.f_code.co_filename == own
        ]
        place = sites.place_from_afar(sites.line_at(own, lines[-1] if lines else 0))
        cause = _("{name} failed ({place}) with {kind}: {error}")
        cause = cause.format(name=name, place=place, kind=type(error).__name__, error=error)
        raise Refusal(code, cause) from None
    try:
        return accept(result)
    except (TypeError, ValueError) as error:
        cause = _("The result of {name} cannot be used. {error}")
        raise Refusal(code, cause.format(name=name, error=error)) from None


def _returned(value: Any, example: str) -> TypeError:
    message = _("It returned {value!r}, where something like {example} is needed.")
    return TypeError(message.format(value=value, example=example))


def _shapes(port: Port, value: Any) -> Any:
    if port.kind != "dynamic":
        return _shape(value)
    if not isinstance(value, Sequence):
        raise _returned(value, "[(8, 16), (4,)]")
    return [_shape(each) for each in value]


def _shape(value: Any) -> tuple[int, ...]:
    is_list = isinstance(value, (tuple, list, np.ndarray))
    if not is_list or not all(isinstance(n, (int, np.integer)) and n >= 0 for n in value):
        raise _returned(value, "(8, 16)")
    return tuple(map(operator.index, value))


def _dtype(port: Port, value: Any) -> dtypes.DType:
    if value is None:  # to NumPy that would mean float64
        raise _returned(value, "np.float16")
    return dtypes.from_any(getattr(value, "numpy", value))


def _info(given: Any) -> Any:
    if isinstance(given, list):
        return [_info(tensor) for tensor in given]
    return given and TensorInfo(given.shape, given.dtype.numpy, given.format)


def _check_output(port: Port, given: Any, inferred: tuple[Any, dtypes.DType]) -> None:
    shape, dtype = inferred
    shapes = shape if port.kind == "dynamic" else [shape]
    if given is not None and len(members(given)) != len(shapes):
        cause = _("{name} holds {count} tensors, but shape inference gives {expected}.")
        raise checks.invalid(cause, name=port.name, count=len(given), expected=len(shapes))
    for tensor, expected in zip(members(given), shapes):
        checks.shape(tensor, expected)
        checks.dtype_in(tensor, [dtype])
