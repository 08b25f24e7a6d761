"""What every request passes before its route: access, a place in the queue, and its body's size."""

import asyncio
import threading
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from manli.server.access import Access
from manli.server.problems import answer_to_fault, problem

_SECONDS_FOR_BODY = 30
_SECONDS_TO_DISCARD = 1
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer, a browser would send our own form with the Origin "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Capacity:
    max_body_bytes: int
    max_requests: int
    """Running or waiting. The editor counts apart, so that a busy pipeline cannot shut it out."""


class Gate:
    """ASGI middleware. `idle` is set while no request is in the queue."""

    def __init__(
        self, app: ASGIApp, access: Access, capacity: Capacity, idle: threading.Event
    ) -> None:
        self._app, self._access, self._capacity, self._idle = app, access, capacity, idle
        self._queued: Counter[bool] = Counter()
        idle.set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            if answer := self._access.refusal(request) or self._overload(request):
                await _discard_body(request)
            elif request.method == "POST":
                answer = await self._in_queue(request, send_guarded)
            else:
                await self._app(scope, receive, send_guarded)
        except ClientDisconnect:
            return
        except Exception as error:
            answer = answer_to_fault(error)
        if answer:
            await answer(scope, receive, send_guarded)

    def _overload(self, request: Request) -> Response | None:
        if int(request.headers.get("content-length", 0)) > self._capacity.max_body_bytes:
            return self._too_large()
        most = self._capacity.max_requests
        if request.method == "POST" and self._queued[_is_editors(request)] >= most:
            advice = f"the queue is full at {most:,} requests; try again, or raise --max-requests"
            return problem(503, advice, headers={"Retry-After": "1"})
        return None

    def _too_large(self) -> Response:
        limit = f"the limit of {self._capacity.max_body_bytes:,} bytes"
        return problem(413, f"the body is past {limit}; split it or raise --max-body-bytes")

    async def _in_queue(self, request: Request, send: Send) -> Response | None:
        self._queued[_is_editors(request)] += 1
        self._idle.clear()
        try:
            body = await self._body(request)
            if isinstance(body, Response):
                return body
            unread = [{"type": "http.request", "body": body}]

            async def receive() -> Message:
                return unread.pop() if unread else await request.receive()

            # Bodies are JSON whatever they are called, as `curl -d` calls them a form.
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            await self._app(request.scope, receive, send)
            return None
        finally:
            self._queued[_is_editors(request)] -= 1
            if not self._queued.total():
                self._idle.set()

    async def _body(self, request: Request) -> bytes | Response:
        """A body in chunks states no length, and one that never ends must not keep its place."""
        body = bytearray()
        try:
            async with asyncio.timeout(_SECONDS_FOR_BODY):
                async for chunk in (chunks := request.stream()):
                    body += chunk
                    if len(body) > self._capacity.max_body_bytes:
                        await _discard(chunks)
                        return self._too_large()
        except TimeoutError:
            return problem(408, f"the body did not arrive within {_SECONDS_FOR_BODY} seconds")
        return bytes(body)


def _is_editors(request: Request) -> bool:
    return request.scope["path"].startswith("/editor/")


async def _discard_body(request: Request) -> None:
    if "expect" not in request.headers:
        await _discard(request.stream())


async def _discard(chunks: AsyncIterator[bytes]) -> None:
    """A client that is still sending would see a broken connection and not the answer."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_DISCARD):
            async for _ in chunks:
                pass
