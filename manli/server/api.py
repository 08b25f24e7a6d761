"""The routes for programs, which answer with the JSON of the commands."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response

from manli import __version__
from manli.formats.records import Record
from manli.formats.results import Result
from manli.formats.writers import json_object
from manli.server.bodies import AlignBody, CheckBody, DiffBody, Problem
from manli.server.jobs import Jobs
from manli.server.problems import json_answer
from manli.server.workers import Workers

Value = TypeVar("Value")

_THREADS = 2
"""More would only wait for each other, as most of the work holds Python's lock."""
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": meaning}
    for status, meaning in {
        400: "The body is not JSON",
        413: "The body or a text is past a limit",
        422: "A field is wrong",
        503: "The queue is full, or a model cannot be loaded",
    }.items()
}


class Runner:
    """Runs a job away from the event loop."""

    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self._aligning, self._judging = Workers(_THREADS), Workers(_THREADS)

    async def aligning(self, request: Request, work: Callable[[], Value]) -> Value:
        return await self._aligning.run(work, request)

    async def judging(self, request: Request, work: Callable[[], Value]) -> Value:
        # Not by a worker, whose messages are kept from the log: a download should be seen.
        await asyncio.to_thread(self.jobs.checker)
        return await self._judging.run(work, request)


def api_routes(runner: Runner) -> APIRouter:
    router, jobs = APIRouter(), runner.jobs

    @router.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once, however busy the server is."""
        return {"status": "ok", "version": __version__}

    @router.post("/align", responses=_PROBLEMS)
    async def align(body: AlignBody, request: Request) -> Response:
        """A row of `manli decode --format jsonl`."""

        def work() -> Response:
            found = jobs.align(body)
            given = Record(str(body.id), found.source, found.target)
            return json_answer(json_object(Result.of(given, found)))

        return await runner.aligning(request, work)

    @router.post("/check", responses=_PROBLEMS)
    async def check(body: CheckBody, request: Request) -> Response:
        """A row of `manli check --format jsonl`."""
        return await runner.judging(
            request, lambda: json_answer({"id": str(body.id)} | jobs.check(body).to_dict())
        )

    @router.post("/diff", responses=_PROBLEMS)
    async def diff(body: DiffBody, request: Request) -> Response:
        """What `manli diff --format json` writes."""
        return await runner.judging(request, lambda: json_answer(jobs.diff(body).to_dict()))

    return router
