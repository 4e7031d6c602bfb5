"""Which models the user wants, where they run, and what that sends away."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from vistdesk.inference.hub.catalog import BASE_MODELS, CAPTIONER, LANGUAGE, BaseModel
from vistdesk.system.errors import VistdeskError

DEVICES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class Lineup:
    """A model is a Hugging Face name, a folder, or its server's name for it. Left empty, it is vistdesk's own."""

    device: str = "auto"
    captioner: str = ""
    writer: str = ""
    embedder: str = ""
    captioner_server: str = ""
    writer_server: str = ""
    send_photos_to_writer: bool = False
    """Even if it is on another computer."""

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise VistdeskError(f"There is no device '{self.device}'. Choose among {', '.join(DEVICES)}.")
        for server in filter(None, (self.captioner_server, self.writer_server)):
            base_url(server)

    @property
    def base_models(self) -> list[BaseModel]:
        """Those of vistdesk's own that it needs."""
        roles = {CAPTIONER: (self.captioner_server, self.captioner), LANGUAGE: (self.writer_server, self.writer)}
        replaced = [model for model, (server, name) in roles.items() if server or name not in ("", model.repo)]
        return [model for model in BASE_MODELS if model not in replaced]

    @property
    def writer_runs_at(self) -> str:
        """The other computer that writes, if there is one."""
        return _runs_at(self.writer_server, self.writer)

    @property
    def writer_may_see(self) -> bool:
        """Whether a writer that takes pictures may be shown the photos."""
        return self.send_photos_to_writer or not self.writer_runs_at

    @property
    def photos_go_to(self) -> str:
        """The other computers that are sent the photos, if there are any."""
        hosts = _runs_at(self.captioner_server, self.captioner), self.writer_runs_at if self.writer_may_see else ""
        return " and ".join(filter(None, dict.fromkeys(hosts)))

    @property
    def warning(self) -> str:
        """What leaves this computer, if anything does."""
        photos, words = self.photos_go_to, self.writer_runs_at
        warnings = [
            photos and f"Your photos leave this computer: they are sent to {photos}.",
            words and f"What your photos show and the details you type leave this computer: they are sent to {words}.",
        ]
        return " ".join(filter(None, warnings))


def cloud_of(model: str) -> str:
    """Ollama passes a model on to its makers' servers if its tag says so."""
    return "ollama.com" if model.strip().lower().endswith((":cloud", "-cloud")) else ""


def _runs_at(server: str, model: str) -> str:
    return " and on to ".join(filter(None, dict.fromkeys((elsewhere(server), server and cloud_of(model)))))


def base_url(server: str) -> str:
    """The address as people type it, with or without its scheme, /v1 or /chat/completions."""
    typed = server.strip()
    with suppress(ValueError):
        url = urlsplit(typed if "://" in typed else f"http://{typed}")
        if "@" in typed:
            raise VistdeskError("A server's address cannot hold a password. Put its key in VISTDESK_API_KEY.")
        plain = typed.isprintable() and not set(typed) & set(" \\?#")
        if plain and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            path = url.path.rstrip("/").removesuffix("/chat/completions")
            return f"{url.scheme}://{url.netloc}{path or '/v1'}"
    raise VistdeskError(f"{typed!r} is not a server's address. One looks like http://localhost:11434.")


def elsewhere(server: str) -> str:
    """The server's host, unless that is this computer."""
    host = (server and urlsplit(base_url(server)).hostname) or ""
    with suppress(ValueError):
        return "" if ip_address(host).is_loopback else host
    return "" if host == "localhost" else host
