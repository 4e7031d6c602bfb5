"""One self-contained web page."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment

from vistdesk.export.page import passages
from vistdesk.folders import resource
from vistdesk.story.value import Story


def render(story: Story, copies: Path, target: Path) -> dict[Path, bytes]:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    template = environment.from_string(resource("story.html").read_text(encoding="utf-8"))
    return {target: template.render(title=story.title.text, passages=passages(story, copies)).encode()}
