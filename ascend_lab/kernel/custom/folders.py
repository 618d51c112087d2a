"""An operator as a folder of files: starting one, and loading it."""

from __future__ import annotations

import importlib
import itertools
import json
import keyword
import os
import string
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from ascend_lab.files import is_new_or_empty
from ascend_lab.manifests import Manifest
from ascend_lab.messages import _

from .calling import CustomOperator, require_free_name
from .in_python import PythonOperator
from .prototype import Port, Prototype
from .reading import read_prototype

MANIFEST = Manifest("ascend-lab-op.json")
PROTOTYPE = "prototype.json"
_STARTER = Path(__file__).with_name("starter")
_packages = (f"ascend_lab_project_{number}" for number in itertools.count(1))


def new_project(
    prototype: str | os.PathLike[str], folder: str | os.PathLike[str], op: str | None = None
) -> Path:
    """Start a project for the prototype file in `folder`, which is new or empty."""
    source, home = Path(prototype).expanduser(), Path(folder).expanduser()
    read = read_prototype(source, op)
    require_free_name(read)
    if not is_new_or_empty(home):
        message = _("{folder} is not empty, and nothing was changed. Name a new or empty folder.")
        raise FileExistsError(message.format(folder=home))
    files = {PROTOTYPE: json.dumps(json.loads(source.read_bytes()), indent=2)}
    fields = _starter_fields(read)
    for template in _STARTER.glob("*.txt"):
        text = string.Template(template.read_text(encoding="utf-8")).substitute(fields)
        files[template.stem] = text
    home.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        with open(home / name, "x", encoding="utf-8") as file:
            file.write(text.rstrip() + "\n")
    MANIFEST.write(home, op=read.name)
    return home


def project_files(home: Path) -> list[Path]:
    """All that a project needs in order to run somewhere else."""
    return [home / MANIFEST.name, home / PROTOTYPE, *sorted(home.glob("*.py"))]


def project_prototype(home: Path) -> Prototype:
    op = MANIFEST.read(home, lambda fields: str(fields["op"]))
    if op is None:
        message = _("{folder} has no readable {file}. Start a project with `ascend-lab op new`.")
        raise ValueError(message.format(folder=home, file=MANIFEST.name))
    return read_prototype(home / PROTOTYPE, op)


def read_project(home: Path) -> CustomOperator:
    """The project's operator, not yet known to `acl`."""
    prototype = project_prototype(home)
    # A package of its own each time: its files can import each other, and edits are seen.
    package = ModuleType(next(_packages))
    package.__path__ = [str(home.absolute())]
    sys.modules[package.__name__] = package
    importlib.invalidate_caches()
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        names = ("infer_shape", "infer_dtype", "tiling")
        functions = [_member(package, "op_host", name) for name in names]
        return PythonOperator(prototype, *functions, _member(package, "op_kernel", "kernel"))  # type: ignore[call-arg]
    except Exception as error:
        raise ValueError(_failure(home, error)) from error
    finally:
        sys.dont_write_bytecode = writes


def _member(package: ModuleType, file: str, name: str) -> Any:
    if not Path(package.__path__[0], f"{file}.py").is_file():
        raise FileNotFoundError(f"{file}.py")
    module = importlib.import_module(f"{package.__name__}.{file}")
    if not hasattr(module, name):
        raise NameError(_("{file} must define {name}.").format(file=f"{file}.py", name=name))
    return getattr(module, name)


def _failure(home: Path, error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == home.absolute()]
    detail = [*traceback.format_list(own), *traceback.format_exception_only(type(error), error)]
    headline = _("The project in {folder} cannot be loaded.").format(folder=home)
    return "\n".join([headline, "".join(detail).rstrip()])


def _starter_fields(prototype: Prototype) -> dict[str, str]:
    """The starter adds two inputs into the first output, or an input to itself."""
    names = _kernel_names(prototype)
    output = prototype.written[0]
    alike = [
        at
        for at, port in enumerate(prototype.inputs)
        if port.kind == "required" and port.dtypes == output.dtypes
    ]
    z = len(prototype.inputs) if prototype.outputs else 0
    x, y = (alike * 2)[:2] or (z, z)
    ports = prototype.ports
    gap = ""
    if not alike or len(prototype.outputs) > 1 or output.kind != "required":
        gap = (
            '    raise NotImplementedError("Write infer_shape, infer_dtype, tiling and kernel.")\n'
        )
    return {
        "op": prototype.name,
        "gap": gap,
        "arguments": "".join(f"    {name}: asc.GlobalAddress,\n" for name in names),
        "inputs": _described(prototype.inputs),
        "outputs": _described(prototype.outputs),
        "attrs": ", ".join(f"{attr.name} ({attr.type})" for attr in prototype.attrs) or "none",
        "sized_by": "outputs" if prototype.outputs else "inputs",
        **{"x": names[x], "y": names[y], "z": names[z]},
        **{"x_name": ports[x].name, "y_name": ports[y].name, "z_name": output.name},
    }


def _described(ports: tuple[Port, ...]) -> str:
    return ", ".join(f"{port.name} ({port.kind})" for port in ports) or "none"


def _kernel_names(prototype: Prototype) -> list[str]:
    """The tensors' own names, unless Python, pyasc or the starter has a use for them."""
    from ..asc.jit import OPTIONS

    taken = {*keyword.kwlist, *OPTIONS, "core_num", "stream"}
    taken |= {"asc", "workspace", "tiling", "add_share"}
    names = []
    for port in prototype.ports:
        name = port.name
        while name in taken:
            name += "_gm"
        taken.add(name)
        names.append(name)
    return names
