"""Python values as the arguments of a compiled kernel."""

from __future__ import annotations

import ctypes

import numpy as np

from ascend_lab.messages import _

from .running import POINTER, STRUCT, Parameter


def convert(parameter: Parameter, value: object) -> np.ndarray | bytes:
    """The array that a pointer is to lead to, or else the argument's own bytes."""
    if type(value).__module__ == "torch":
        value = value.detach().numpy()  # type: ignore[attr-defined]  # shares its memory
    if parameter.kind == POINTER:
        return _pointer(parameter, value)
    if parameter.kind == STRUCT:
        data = _bytes_of(value)
        if data is None or len(data) != parameter.size:
            message = _("{name} is a struct. Give its {size} bytes as a NumPy or ctypes record.")
            raise TypeError(message.format(name=parameter.name, size=parameter.size))
        return data
    return _number(parameter, value)


def _pointer(parameter: Parameter, value: object) -> np.ndarray | bytes:
    if value is None:
        return bytes(parameter.size)
    if not isinstance(value, np.ndarray) or value.dtype.names:
        data = _bytes_of(value)
        if data is None or isinstance(value, np.number):
            message = _("{name} is a pointer, so it takes a NumPy array, but it is a {kind}.")
            raise TypeError(message.format(name=parameter.name, kind=type(value).__name__))
        return np.frombuffer(data, np.uint8)
    if not value.dtype.isnative:
        message = _("{name} is not in this machine's byte order. Convert it with astype.")
        raise TypeError(message.format(name=parameter.name))
    # GM_ADDR is a pointer to bytes, and says nothing of the elements.
    if value.dtype.hasobject or parameter.type not in ("", "uint8", value.dtype.name):
        message = _("{name} points at {wanted}, but the array holds {got}.")
        wanted = parameter.type or "-"
        raise TypeError(message.format(name=parameter.name, wanted=wanted, got=value.dtype.name))
    return value


def _bytes_of(value: object) -> bytes | None:
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tobytes()
    is_raw = isinstance(value, (bytes, bytearray, ctypes.Structure, ctypes.Array))
    return bytes(value) if is_raw else None  # type: ignore[call-overload]


def _number(parameter: Parameter, value: object) -> bytes:
    dtype = np.dtype(parameter.type)
    is_whole = isinstance(value, (int, np.integer, np.bool_))
    if dtype.kind == "f" and (is_whole or isinstance(value, (float, np.floating))):
        with np.errstate(over="ignore"):
            return np.array(value, dtype).tobytes()
    low, high = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.kind in "iu" else (0, 1)
    if not is_whole or not low <= int(value) <= high:  # type: ignore[call-overload]
        message = _("{name} is a {type}, which cannot hold {value!r}.")
        error = ValueError if is_whole else TypeError
        raise error(message.format(name=parameter.name, type=parameter.type, value=value))
    return np.array(value, dtype).tobytes()
