"""How many processes and threads to use."""

import numbers

from manli.errors import UsageError

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)

_in_worker = False


def mark_as_worker() -> None:
    global _in_worker
    _in_worker = True


def is_worker() -> bool:
    return _in_worker


def cores() -> int:
    """The cores that this process may use, given its affinity and its container's quota."""
    from joblib import cpu_count

    return cpu_count()


def count_jobs(jobs: int | None) -> int:
    """The number of processes. None and -1 mean every core, -2 all but one, as in joblib."""
    if jobs is not None and not (isinstance(jobs, numbers.Integral) and jobs):
        raise UsageError(
            f"jobs must be a number of processes, or -1 for all cores, -2 for all but one and "
            f"so on, not {jobs!r}"
        )
    if jobs == 1:
        return 1

    import multiprocessing

    # A daemon, such as a worker of the user's own pool, cannot have children.
    if _in_worker or multiprocessing.current_process().daemon:
        return 1
    if jobs is None:
        return cores()
    return int(jobs) if jobs > 0 else max(1, cores() + 1 + int(jobs))
