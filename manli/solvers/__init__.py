"""Back ends that solve a sparse 0/1 program."""

from manli.core.program import Program, Solution, Solver

__all__ = ["Program", "Solution", "Solver"]
