"""Fill in a template of the resources. Whatever goes into it is escaped."""

from base64 import b64encode
from collections.abc import Iterator

from jinja2 import Environment

from vistdesk.system.folders import resource


def filled(name: str, **values: object) -> Iterator[str]:
    """Piece by piece, so that its pictures are never all in memory."""
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["data_url"] = lambda jpeg: f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
    return environment.from_string(resource(name).read_text(encoding="utf-8")).generate(values)
