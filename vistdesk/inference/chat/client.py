"""Exchange JSON with a model server, in a way that can be cancelled and ends in time."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Thread
from typing import TypeVar

import httpx2
import msgspec

from vistdesk.inference.chat.lineup import elsewhere
from vistdesk.system.errors import VistdeskError

_MOST_BYTES = 2_000_000

Answer = TypeVar("Answer")


class Refused(VistdeskError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class OtherProtocol(VistdeskError):
    pass


@dataclass(frozen=True)
class Client:
    url: str
    """As `base_url` gives it."""
    patience: float
    """In seconds, for a whole answer."""
    key: str = field(default="", repr=False)
    interrupt: Callable[[], object] = lambda: None

    @property
    def name(self) -> str:
        return f"The server at {self.url}"

    def call(self, path: str, kind: type[Answer], request: object = None) -> Answer:
        """A path of the OpenAI protocol."""
        return self._exchange(f"{self.url}/{path}", kind, request)

    def call_native(self, path: str, kind: type[Answer], request: object = None) -> Answer | None:
        """A path that only one program has, beside its /v1. Gives None if the server is another."""
        if not self.url.endswith("/v1"):
            return None
        try:
            return self._exchange(f"{self.url.removesuffix('/v1')}/{path}", kind, request)
        except (Refused, OtherProtocol):
            return None

    def _exchange(self, url: str, kind: type[Answer], request: object) -> Answer:
        try:
            status, body = self._waited_for(url, request)
            if status != 200:
                said = " ".join(body.decode(errors="replace").split())[:300]
                advice = " Put its key in VISTDESK_API_KEY." if status in (401, 403) else ""
                said = "".join(filter(str.isprintable, said))
                raise Refused(f"{self.name} refused the request (HTTP {status}): {said}{advice}", status)
            return msgspec.json.decode(body, type=kind)
        except (TimeoutError, httpx2.TimeoutException) as error:
            raise VistdeskError(
                f"{self.name} gave no answer in {self.patience:g} s. Try a smaller model there."
            ) from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise VistdeskError(f"{self.name} cannot be reached ({error}). Start it, or check its address.") from error
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise OtherProtocol(f"{self.name} does not answer in the OpenAI protocol ({error}).") from error

    def _waited_for(self, url: str, request: object) -> tuple[int, bytes]:
        """In a thread, so that Cancel need not wait for the server, and one that trickles cannot go on for ever."""
        future: Future[tuple[int, bytes]] = Future()
        try:
            # A proxy is another computer.
            client = httpx2.Client(timeout=self.patience, trust_env=bool(elsewhere(self.url)))
        except ValueError as error:
            raise VistdeskError(
                f"{self.name} cannot be reached through this computer's proxy ({error}). "
                "Check HTTPS_PROXY and ALL_PROXY."
            ) from error

        def fetch() -> None:
            try:
                headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
                with client.stream("POST" if request else "GET", url, json=request, headers=headers) as reply:
                    body = b""
                    for part in reply.iter_bytes():
                        if len(body := body + part) > _MOST_BYTES:
                            raise msgspec.DecodeError("its answer has no end")
                    future.set_result((reply.status_code, body))
            except Exception as error:
                future.set_exception(error)

        with client:
            Thread(target=fetch, daemon=True).start()
            deadline = time.monotonic() + self.patience
            while not wait([future], 0.1).done and time.monotonic() < deadline:
                self.interrupt()
            return future.result(0)
