"""The editor's page and the routes that its script calls. They are no part of the public API."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from manli.errors import UsageError
from manli.report.editor_page import editor_page
from manli.server.bodies import Body
from manli.server.editor.drafts import Choice
from manli.server.editor.listing import Listing, Query
from manli.server.editor.saving import SaveError
from manli.server.editor.session import Command, Editor, StaleError
from manli.server.problems import json_answer, problem
from manli.server.workers import Workers


class _QueryBody(Body):
    search: str = Field(default="", max_length=500)
    show: Literal["all", "open", "accepted"] = "all"
    order: Literal["certainty", "input"] = "certainty"

    @property
    def query(self) -> Query:
        return Query(self.search, self.show, self.order)


class ListBody(_QueryBody):
    start: int | None = None
    around: int | None = None


class OpenBody(_QueryBody):
    number: int | None = None
    """Without one, where the user left off."""
    move: Literal["next", "previous", "open"] | None = None
    passed: list[int] = []


class StepBody(Body):
    number: int
    version: str
    action: Literal["sure", "possible", "unlink"] | Command
    source: list[int] = []
    target: list[int] = []
    only: bool = False

    @property
    def step(self) -> Choice | Command:
        if self.action == "sure" or self.action == "possible" or self.action == "unlink":
            return Choice(self.action, frozenset(self.source), frozenset(self.target), self.only)
        return self.action


def editor_routes(editor: Editor, name: str) -> APIRouter:
    router, worker = APIRouter(include_in_schema=False), Workers(1)

    def listing(body: _QueryBody) -> Listing:
        return Listing(editor.pairs, editor.file, body.query)

    def known(number: int) -> int:
        if not 1 <= number <= len(editor.pairs):
            raise UsageError(f"number: {len(editor.pairs):,} pairs have been read, not {number:,}")
        return number

    @router.get("/")
    async def page() -> HTMLResponse:
        return HTMLResponse(editor_page(name, editor.file.path))

    @router.post("/editor/list")
    async def list_pairs(body: ListBody) -> Response:
        return json_answer(await worker.run(lambda: listing(body).page(body.start, body.around)))

    @router.post("/editor/open")
    async def open_pair(body: OpenBody) -> Response:
        def work() -> Response:
            if body.number is None:
                number = listing(body).resumed()
            elif body.move == "open":
                number = listing(body).next_open(body.number, set(body.passed))
            elif body.move:
                step = 1 if body.move == "next" else -1
                number = listing(body).neighbour(known(body.number), step)
            else:
                number = known(body.number)
            return json_answer(number and editor.view(number))

        return await worker.run(work)

    @router.post("/editor/step")
    async def take_step(body: StepBody) -> Response:
        def work() -> Response:
            try:
                editor.step(known(body.number), body.version, body.step)
            except StaleError as error:
                return json_answer({"error": str(error), "pair": editor.view(body.number)}, 409)
            except SaveError as error:
                return problem(507, str(error))
            return json_answer(editor.view(body.number))

        return await worker.run(work)

    return router
