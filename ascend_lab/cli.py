"""The `ascend-lab` command. Each subcommand is a module of `commands`."""

from __future__ import annotations

import argparse
import importlib
import io
import pkgutil
import signal
import sys
from collections.abc import Sequence

from . import commands
from .errors import BackendError
from .messages import _


def parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The command's parser, and each subcommand's by name."""
    parser = argparse.ArgumentParser(prog="ascend-lab", description="Learn Ascend NPU programming.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        if found.name.startswith("_"):
            continue
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(
            found.name, help=command.__doc__, description=command.__doc__
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser, subparsers.choices


def main(argv: Sequence[str] | None = None) -> int:
    # nbformat's jsonschema would spend two seconds importing this, for a check that it never makes.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    parser, subcommands = parsers()
    words = list(sys.argv[1:] if argv is None else argv)
    chosen = subcommands.get(words[0]) if words else None
    if chosen and chosen.get_default("passed_on") is not None and "--" in words:
        cut = words.index("--")  # what follows is for a program that the command starts
        chosen.set_defaults(passed_on=words[cut + 1 :])
        del words[cut:]
    args = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show Chinese
    try:
        return args.run(args)
    except (BackendError, OSError, ValueError) as error:
        print(f"ascend-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"ascend-lab: {_('Interrupted.')}", file=sys.stderr)
        return 128 + signal.SIGINT  # as a shell reports it
