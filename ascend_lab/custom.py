"""Your own aclnn operators: a prototype, host functions and a kernel, in Python or in C++.

See docs/custom-operators.md and docs/operator-projects.md.
"""

from __future__ import annotations

import os
from pathlib import Path

from .kernel.custom import folders
from .kernel.custom.calling import CustomOperator
from .kernel.custom.context import Context, TensorInfo, Tiling
from .kernel.custom.folders import new_project
from .kernel.custom.in_python import define
from .kernel.custom.prototype import Prototype
from .kernel.custom.reading import read_prototype
from .messages import _

__all__ = [
    "Context",
    "CustomOperator",
    "Prototype",
    "TensorInfo",
    "Tiling",
    "define",
    "load_project",
    "new_project",
    "read_prototype",
]


def load_project(folder: str | os.PathLike[str], op: str | None = None) -> CustomOperator:
    """Define a project's operator from its files as they are now. C++ is built first.

    `folder` may also be an installed vendors/NAME. `op` chooses one of several operators.
    """
    home = Path(folder).expanduser()
    if folders.MANIFEST.marks(home):
        found = [folders.read_project(home)]
    else:
        # A C++ project needs the stand-in's compiler, which is slow to import.
        from .standin.installer.installing import operators_in

        found = operators_in(home)
    named = {each.prototype.name: each for each in found}
    if op is None and len(named) == 1:
        (op,) = named
    if op not in named:
        message = _("Choose one of the operators in {folder} with op=: {names}.")
        raise ValueError(message.format(folder=home, names=", ".join(named)))
    return named[op].register()


def __dir__() -> list[str]:
    return __all__
