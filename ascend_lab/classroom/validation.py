"""Runs notebooks under nbval on both paths: the model, and the compiled bindings."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from .. import config, toolkit

CELL_SECONDS = 300
_STARTS = 3

# `python -m pytest`, without the slow import that `cli.main` also leaves out.
_PYTEST = "import pytest, sys; sys.modules['rfc3987_syntax'] = None; sys.exit(pytest.main())"

# IPython runs this as the kernel starts. After each cell it notes how many calls have gone
# through the bindings, so that a notebook cannot pass that path without taking it unnoticed.
_COUNTER = """
def _note_calls():
    import os, pathlib, sys
    connection = getattr(sys.modules.get("ascend_lab.host.native"), "_connection", None)
    if connection:
        pathlib.Path(os.environ["_ASCEND_LAB_CALLS"]).write_text(str(connection[0].calls))
get_ipython().events.register("post_execute", _note_calls)
del _note_calls

# Findings name cells by their count, and nbval runs them in a way that does not count.
def _count_cell(result):
    get_ipython().execution_count += not result.info.store_history
get_ipython().events.register("post_run_cell", _count_cell)
del _count_cell
"""


class Outcome(NamedTuple):
    passed: bool
    report: str  # nbval's
    native_calls: int


def model_environment() -> dict[str, str]:
    return {"ASCEND_LAB_BACKEND": "sim"}


def native_environment() -> dict[str, str]:
    """The variables for a real NPU if there is one, else for the stand-in toolkit."""
    # A process connects to one CANN for life, so another one asks.
    ask = "import ascend_lab as lab; raise SystemExit(not lab.backend().is_npu)"
    auto = {**os.environ, "ASCEND_LAB_BACKEND": "auto"}
    if subprocess.run([sys.executable, "-c", ask], env=auto).returncode == 0:
        return {"ASCEND_LAB_BACKEND": "native"}
    return {"ASCEND_LAB_BACKEND": "native", "ASCEND_HOME_PATH": str(toolkit.cached())}


def validate(notebook: Path, variables: dict[str, str]) -> Outcome:
    """Stored outputs come from the model, so only there must they match."""
    # Jupyter chooses a kernel's ports a moment before the kernel opens them, and a kernel that
    # starts beside it may take one. No cell has run by then, so starting again hides nothing.
    for _ in range(_STARTS):
        outcome = _run_nbval(notebook, variables)
        if not _died_starting(outcome.report):
            break
    return outcome


def _died_starting(report: str) -> bool:
    return "ERROR at setup of" in report and "Kernel died before replying" in report


def _run_nbval(notebook: Path, variables: dict[str, str]) -> Outcome:
    strict = variables["ASCEND_LAB_BACKEND"] == "sim"
    settings = {config.variable(name) for name in config.Settings._fields}
    inherited = {name: value for name, value in os.environ.items() if name not in settings}
    with tempfile.TemporaryDirectory() as folder:
        startup, calls, ini = (Path(folder, name) for name in ("start.py", "calls", "pytest.ini"))
        startup.write_text(_COUNTER, encoding="utf-8")
        calls.write_text("0", encoding="utf-8")
        ini.write_text("[pytest]\n", encoding="utf-8")  # so that no project's options apply
        command = [
            sys.executable, "-c", _PYTEST, "-q", "-x", "-c", str(ini), "-p", "no:cacheprovider",
            "-p", "nbval.plugin", "--nbval" if strict else "--nbval-lax", "--nbval-current-env",
            f"--nbval-cell-timeout={CELL_SECONDS}", f"--rootdir={notebook.resolve().parent}",
            "--noconftest", str(notebook.resolve()),
        ]  # fmt: skip
        environment = {
            **inherited,
            **variables,
            "PYTHONSTARTUP": str(startup),
            "PYTHONIOENCODING": "utf-8",
            "TQDM_DISABLE": "1",  # on a slow machine, a progress bar would count as output
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "_ASCEND_LAB_CALLS": str(calls),
        }
        done = subprocess.run(
            command, env=environment, capture_output=True, encoding="utf-8", errors="replace"
        )
        count = int(calls.read_text(encoding="utf-8") or 0)
    return Outcome(done.returncode == 0, done.stdout + done.stderr, count)
