"""Who may call the server.

Any web page that the user visits can send requests to the loopback address. Such a request has a
foreign Origin, or a foreign Host if the page has pointed its own name at that address.
"""

import hmac
import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from manli.server.problems import problem


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Access:
    """Without a token only loopback names are answered. With one, any name that has it."""

    token: str | None = None

    def refusal(self, request: Request) -> Response | None:
        """The answer to give in the route's place, if there is one."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        try:
            address = urlsplit(f"//{host}")
            name, port = address.hostname, address.port
        except ValueError:
            name = port = None
        if not name or "@" in host or (self.token is None and not is_loopback(name)):
            return problem(403, "this Host is not the server's; use the address that it printed")
        if origin is not None and origin.lower() not in (
            f"{scheme}://{host.lower()}" for scheme in ("http", "https")
        ):
            return problem(403, "a page from another Origin may not call this server")
        # Browsers share a host's cookies among its ports.
        return None if self.token is None else self._without_token(request, f"manli-{port}")

    def _without_token(self, request: Request, cookie: str) -> Response | None:
        if request.scope["path"] == "/" and self._is_token(request.query_params.get("token")):
            # The address bar and the history should not keep it.
            answer = RedirectResponse("/", 303)
            answer.set_cookie(cookie, self.token or "", httponly=True, samesite="lax")
            return answer
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._is_token(given.strip()):
            return None
        if self._is_token(request.cookies.get(cookie)):
            return None
        advice = "send the header 'Authorization: Bearer TOKEN', or open /?token=TOKEN"
        headers = {"WWW-Authenticate": "Bearer"}
        return problem(401, f"this server needs its token; {advice}", headers=headers)

    def _is_token(self, given: str | None) -> bool:
        if given is None or self.token is None:
            return False
        return hmac.compare_digest(given.encode(errors="replace"), self.token.encode())
