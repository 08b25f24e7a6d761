"""The page to try the three jobs, whose results are the pages that the commands write."""

import io
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from manli import report
from manli.errors import ManliError
from manli.report.try_page import failure_page, try_page
from manli.server.api import Runner
from manli.server.bodies import AlignBody, CheckBody, DiffBody
from manli.server.jobs import Jobs
from manli.server.problems import status_of


class _Checked(NamedTuple):
    evidence: Any
    id: str = "1"
    label: None = None
    error: None = None


def try_routes(runner: Runner, *, at_root: bool) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    async def page() -> HTMLResponse:
        return HTMLResponse(try_page())

    for path in ("/try", "/")[: 1 + at_root]:
        router.get(path)(page)

    @router.post("/try/{job}")
    async def result(job: Literal["align", "check", "diff"], request: Request) -> HTMLResponse:
        # A form sends each line break as CRLF.
        pairs = parse_qsl((await request.body()).decode(errors="replace"))
        form = {name: text.replace("\r\n", "\n") for name, text in pairs}
        run = runner.aligning if job == "align" else runner.judging
        try:
            return HTMLResponse(await run(request, lambda: _result_page(runner.jobs, job, form)))
        except ManliError as error:
            return HTMLResponse(failure_page(str(error)), status_of(error))

    return router


def _result_page(jobs: Jobs, job: str, form: Mapping[str, str]) -> str:
    first, second, page = form.get("first", ""), form.get("second", ""), io.StringIO()
    if job == "align":
        alignment = jobs.align(AlignBody(source=first, target=second), explain=True)
        report.write_page([report.ShownPair("1", alignment)], page, title="Alignment")
    elif job == "check":
        body = CheckBody(premise=first, hypothesis=second, question=form.get("question"))
        report.write_check_page([_Checked(jobs.check(body))], page)
    else:
        report.write_diff_page(jobs.diff(DiffBody(old=first, new=second)), page)
    return page.getvalue()
