"""Reads the calls that a core's thread sends. native/ascendc/src/stream.cpp writes them.

A loop makes the same calls again and again with other numbers. So a call's form (its stack, its
name and the kinds of its operands) travels once, as JSON. After that a call is only the form's
index and its numbers. Each form becomes a tree of iterators over one stream of numbers,
which reads operands in a third of the time that a Python loop would take.
"""

from __future__ import annotations

import socket
import struct
from array import array
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, repeat
from typing import Any, Optional, Protocol

from ascend_lab.sites import Site

from ..aicore.dtypes import DATA_TYPES, DataType, int1, int4
from .device import Device, answer

# What becomes of a call's result: `Core::Result` in stream.h.
_DROPPED, _KEPT, _WANTED, _LAST = range(4)
_END = object()
_HANDLE = ["handle"]
_TYPES = {**DATA_TYPES, "bool": int1, "int4": int4}
_PLAIN_TYPES = {"whole": int, "unsigned": int, "list": tuple}

Method = Callable[[Any, Any], object]
# A form's line and its calls; or in their place a queue's method, with any data type that it takes.
Decoded = tuple[Optional[Site], Iterator[object], Optional[Method], Optional[DataType]]


class Cursor(Protocol):
    site: Any


class Reader(Protocol):
    """Gives meaning to the numbers."""

    by_handle: list[Any]  # the results that were kept, counted from 1

    def local(self, dtype: DataType, handle: int, offset: int, nbytes: int) -> object: ...
    def in_global(self, dtype: DataType, base: int, offset: int, nbytes: int) -> object: ...

    def calls(
        self, name: str, operands: Sequence[Iterator[Any]], types: Sequence[type]
    ) -> Iterator[Any]:
        """Makes the call `name` each time that a result is taken. `types` are its operands'."""

    def method(self, name: str) -> Method | None:
        """The method that the call `name` comes to, if its first operand is there."""


def follow(
    device: Device,
    channel: socket.socket,
    reader: Reader,
    cursor: Cursor,
    on_last_batch: Callable[[], None] = lambda: None,
) -> bool:
    """Make one thread's calls. Returns true at its end, or false if its process ends first.

    `cursor.site` is set first, as reading an operand may already find a mistake.
    """
    forms: list[Decoded] = []
    kept = reader.by_handle

    def batches() -> Generator[array[int], None, None]:
        while batch := device.receive(channel):
            forms.extend(call(*form) for form in batch[0])
            yield batch[1]

    def call(stack: list[int], result: int, name: str, *kinds: Any) -> Decoded:
        site = device.locate(array("q", stack).tobytes()) if stack else None
        # Most of a tile's calls are to its queues. Python makes those sooner without iterators.
        if len(kinds) == 2 and kinds[0] == _HANDLE and (method := reader.method(name)):
            if result == _DROPPED and kinds[1] == _HANDLE:
                return site, numbers, method, None
            if result == _KEPT and kinds[1][0] == "type" and kinds[1][1] in _TYPES:
                return site, numbers, method, _TYPES[kinds[1][1]]
        operands = [_operand(reader, numbers, kind) for kind in kinds]
        results = reader.calls(name, operands, [_type_of(kind) for kind in kinds])
        if result == _LAST:
            on_last_batch()
            results = (_END for _result in results)
        elif result == _KEPT:
            results = map(kept.append, results)
        elif result == _WANTED:
            results = map(answer, repeat(channel), results)
        return site, results, None, None

    with closing(batches()) as source:
        numbers = chain.from_iterable(source)
        for index in numbers:
            site, results, method, dtype = forms[index]
            if site is not None:
                cursor.site = site
            if method is None:
                if next(results) is _END:
                    return True
            elif dtype is None:
                method(kept[next(numbers)], kept[next(numbers)])
            else:
                kept.append(method(kept[next(numbers)], dtype))
    return False


def _operand(reader: Reader, numbers: Iterator[int], form: Any) -> Iterator[Any]:
    """The values that one operand has, call after call."""
    if not isinstance(form, list):
        return repeat(form)  # None, a bool or a text
    kind, *parts = form
    if kind == "whole":
        return numbers
    if kind == "handle":
        return map(reader.by_handle.__getitem__, numbers)
    if kind in ("unsigned", "real"):
        return map(partial(_from_bits, "Q" if kind == "unsigned" else "d"), numbers)
    if kind == "list":
        return zip(*(_operand(reader, numbers, each) for each in parts)) if parts else repeat(())
    if kind == "bytes":
        return repeat(bytes(parts))
    dtype = _TYPES.get(parts[0])
    if dtype is None:
        return reader.calls("@refuse", [repeat(parts[0])], [str])
    if kind == "type":
        return repeat(dtype)
    tensor = reader.local if kind == "local" else reader.in_global
    return map(tensor, repeat(dtype), numbers, numbers, numbers)


def _type_of(form: Any) -> type:
    """The type of an operand's values, as far as its form tells."""
    return _PLAIN_TYPES.get(form[0], object) if isinstance(form, list) else type(form)


def _from_bits(format: str, bits: int) -> float:
    return struct.unpack(format, struct.pack("q", bits))[0]
