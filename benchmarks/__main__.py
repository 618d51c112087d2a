"""`make bench`, or `python -m benchmarks NAME...`: every figure from one run, all checks on."""

from __future__ import annotations

import importlib
import os
import pkgutil
import sys
from pathlib import Path

from .timing import Result

HELPERS = ("__main__", "peers", "timing")


def row(result: Result) -> str:
    limits = [("at most", result.at_most), ("at least", result.at_least)]
    target = ", ".join(f"{word} {limit:g}" for word, limit in limits if limit is not None)
    value = "peer not installed" if result.value is None else f"{result.value:.3g} {result.unit}"
    return f"| {result.work} | {value} | {target}{'' if result.met else ' (MISSED)'} |"


def main(names: list[str]) -> int:
    # As after an install, the Pythons that we start find bytecode. A progress bar would take time.
    os.environ.update(PYTHONDONTWRITEBYTECODE="", TQDM_DISABLE="1")
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    print("| Work | Measured | Target |\n|---|---|---|")
    results = []
    for name in names or [module.name for module in modules if module.name not in HELPERS]:
        for result in importlib.import_module(f"benchmarks.{name}").measure():
            print(row(result), flush=True)
            results.append(result)
    return 0 if all(result.met for result in results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
