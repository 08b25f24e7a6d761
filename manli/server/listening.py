"""The socket, and uvicorn on it."""

import errno
import ipaddress
import os
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from manli.errors import UsageError


def listen(host: str, port: int) -> socket.socket:
    """Before the models load, so that a port in use is reported at once."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found, key=lambda entry: entry[0])
        plain = socket.create_server(address[:2], family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None) or 0
        cause = os.strerror(code) if code > 0 else "there is no such address"
        advice = "--port" if code in (errno.EADDRINUSE, errno.EACCES) else "--host"
        raise UsageError(
            f"cannot listen on {host}:{port}: {cause}; give another {advice}"
        ) from None
    # Only on a socket that names its protocol does asyncio turn off Nagle's 40 ms of delay.
    return socket.socket(family, kind, protocol, plain.detach())


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM, after which the requests already taken are finished."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    # Once it has shut down, uvicorn raises the signal again.
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
