"""The commands. Each is a module with ``add_arguments(parser)`` and ``run(args)``."""

from manli.cli.running import main

__all__ = ["main"]
