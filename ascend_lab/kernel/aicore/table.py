"""The instruction table: one row for each instruction, whichever language calls it.

A row is a function in `instructions/`, marked with `@instruction`. Its annotations are its
operands, so a front end can call any row without knowing it.
"""

from __future__ import annotations

import builtins
import inspect
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache, cached_property
from importlib import import_module
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypedDict

from ascend_lab.messages import _
from ascend_lab.spec.chips import A2, Chip

from ..runs.record import COMPUTE
from . import instructions, rules
from .core import Core
from .dtypes import DATA_TYPES, DataType
from .language import CPP_NAMES
from .pipes import FIX, MTE1, M, V
from .work import Work

if TYPE_CHECKING:
    from typing_extensions import Unpack

Body = Callable[..., Any]  # takes a Work, and then the operands
DataTypes = Sequence[DataType]

_ROWS: dict[str, Row] = {}
_UNITS = {V: "vector", MTE1: "cube", M: "cube", FIX: "cube"}


class Operand(NamedTuple):
    name: str
    types: tuple[type, ...]


class Facts(TypedDict, total=False):
    """What a row may say of its instruction. `Row` explains each."""

    pipe: int
    role: str
    dtypes: DataTypes | Mapping[int, DataTypes]
    missing_on: Sequence[int]
    pace: float
    waits: bool
    method: Body | None
    plain: Body | None


class Row:
    """One instruction.

    `key`: its name in Ascend C, with ".form" after it if that name has several bodies.
    `name`: its name in pyasc, and in the record; or "", if it is no instruction there.
    `dtypes`: those that it takes; or those of each architecture, where A2 stands for the rest.
    `missing_on`: the architectures that lack it.
    `role`, `pace`: as in the record. The pace is its price.
    `waits`: it may hold this core until others have run.
    `method`: its body only calls this on its first operand, unless that is None.
    `plain`: given the core and the operands, it does the commonest case, or else returns false.
    """

    def __init__(
        self,
        key: str,
        name: str,
        body: Body,
        *,
        pipe: int = V,
        role: str = COMPUTE,
        dtypes: DataTypes | Mapping[int, DataTypes] = (),
        missing_on: Sequence[int] = (),
        pace: float = 1,
        waits: bool = False,
        method: Body | None = None,
        plain: Callable[..., bool] | None = None,
    ) -> None:
        if key in _ROWS:
            raise ValueError(f"The table has two rows for {key}.")
        self.key, self.cpp, self.name, self.body = key, key.partition(".")[0], name, body
        self.pipe, self.role, self.pace, self.waits = pipe, role, pace, waits
        self.facts = (name, pipe, role, pace)  # what each Work starts from
        self.unit = _UNITS.get(pipe, "")
        self.missing_on, self.method, self.plain = missing_on, method, plain
        self._dtypes = dtypes if isinstance(dtypes, Mapping) else {A2: dtypes}
        lists = [set(each or DATA_TYPES.values()) for each in self._dtypes.values()]
        self.everywhere = set.intersection(*lists)  # the data types that need no closer look
        _ROWS[key] = self
        if name and "." not in key:
            CPP_NAMES.setdefault(name, self.cpp)

    def __call__(self, core: Core, *operands: object) -> Any:
        if self.unit == core.absent_unit:  # a mixed kernel is compiled once for each kind of core
            return None
        if self.missing_on and core.chip.arch in self.missing_on:
            self._refuse(core)
        if self.plain is not None and self.plain(core, *operands):
            return None
        return self.body(Work(core, self), *operands)

    def _refuse(self, core: Core) -> NoReturn:
        what = _("{chip} lacks this form of {op}.") if "." in self.key else _("{chip} has no {op}.")
        what = what.format(chip=core.chip.name, op=Work(core, self).label)
        fix = _("Compute it with other instructions, or choose a chip that has it.")
        core.halt(rules.MISSING_INSTRUCTION, what, fix=fix if self.unit else "")

    def call(self, core: Core, operands: Sequence[object]) -> Any:
        """The same, given plain tuples for its structs and plain numbers for its enumerations."""
        if self._makers:
            operands = list(operands)
            for place, plain, make in self._makers:
                if place < len(operands) and type(operands[place]) in plain:
                    operands[place] = make(operands[place])
        return self(core, *operands)

    def calls(
        self, core: Core, operands: Sequence[Iterator[object]], types: Sequence[type]
    ) -> Iterator[Any]:
        """A `call` for each result that is taken, with the next value of each operand.

        An operand's values all have one of `types`, so what they need is decided only once.
        """
        operands = list(operands)
        for place, plain, make in self._makers:
            if place < len(operands) and types[place] in plain:
                operands[place] = map(make, operands[place])
        if self.unit == core.absent_unit or core.chip.arch in self.missing_on:
            return map(self, repeat(core), *operands)
        if self.plain:
            return self._short_calls(self.plain, core, operands)
        return map(self.body, map(Work, repeat(core), repeat(self)), *operands)

    def _short_calls(
        self, short: Body, core: Core, operands: Sequence[Iterator[object]]
    ) -> Iterator[object]:
        """Python makes a call much sooner if it can count the arguments, so they are spelt out."""
        given = zip(*operands)
        if len(operands) == 3:
            return (short(core, a, b, c) or self(core, a, b, c) for a, b, c in given)
        return (short(core, a, b, c, d) or self(core, a, b, c, d) for a, b, c, d in given)

    def dtypes(self, chip: Chip | int) -> DataTypes:
        """Those that it takes on a chip or an architecture. Empty if it takes any."""
        return self._dtypes.get(chip if isinstance(chip, int) else chip.arch) or self._dtypes[A2]

    @cached_property
    def operands(self) -> tuple[Operand, ...]:
        _work, *parameters = inspect.signature(self.body).parameters.values()
        return tuple(Operand(each.name, self._types(each.annotation)) for each in parameters)

    @cached_property
    def returns(self) -> bool:
        return bool(inspect.signature(self.body).return_annotation != "None")

    @cached_property
    def _makers(self) -> list[tuple[int, tuple[type, ...], Callable[[Any], Any]]]:
        makers: list[tuple[int, tuple[type, ...], Callable[[Any], Any]]] = []
        for place, operand in enumerate(self.operands):
            for kind in operand.types:
                if issubclass(kind, IntEnum):
                    makers.append((place, (int,), kind))
                elif hasattr(kind, "_fields"):
                    makers.append((place, (tuple, list), _spread(kind)))
        return makers

    def _types(self, annotation: str) -> tuple[type, ...]:
        # Python 3.9 cannot evaluate "int | Repeats", so `typing.get_type_hints` is of no use.
        known = {**vars(builtins), **self.body.__globals__, "None": type(None), "Any": object}
        kinds = (known.get(part.partition("[")[0]) for part in annotation.split(" | "))
        return tuple(kind if isinstance(kind, type) else object for kind in kinds)

    def __repr__(self) -> str:
        return f"<Row {self.key}({', '.join(operand.name for operand in self.operands)})>"


def _spread(struct: type) -> Callable[[Sequence[Any]], Any]:
    return lambda fields: struct(*fields)


def instruction(key: str, name: str, **facts: Unpack[Facts]) -> Callable[[Body], Row]:
    """Make the function below a row. `Row` explains the arguments."""
    return lambda body: Row(key, name, body, **facts)


@cache
def rows() -> Mapping[str, Row]:
    """The whole table, by key."""
    for module in pkgutil.iter_modules(instructions.__path__):
        import_module(f"{instructions.__name__}.{module.name}")
    return _ROWS
