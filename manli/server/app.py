"""The routes behind the gate, as one ASGI application."""

import threading

from fastapi import APIRouter, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from manli import __version__
from manli.errors import ManliError
from manli.server.access import Access
from manli.server.api import Runner, api_routes
from manli.server.gate import Capacity, Gate
from manli.server.jobs import Jobs
from manli.server.problems import answer_to
from manli.server.trying import try_routes


def make_app(
    jobs: Jobs,
    access: Access,
    capacity: Capacity,
    idle: threading.Event,
    editor: APIRouter | None = None,
) -> FastAPI:
    # FastAPI's pages of documentation would fetch their scripts from elsewhere.
    app = FastAPI(
        title="manli", version=__version__, docs_url=None, redoc_url=None, redirect_slashes=False
    )
    runner = Runner(jobs)
    app.include_router(api_routes(runner))
    app.include_router(try_routes(runner, at_root=editor is None))
    if editor is not None:
        app.include_router(editor)
    for kind in (ManliError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, answer_to)
    app.add_middleware(Gate, access=access, capacity=capacity, idle=idle)
    return app
