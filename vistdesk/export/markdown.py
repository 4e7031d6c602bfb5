"""A Markdown file, with its photos in a folder beside it."""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import quote

from vistdesk.export.page import passages
from vistdesk.story.value import Story


def render(story: Story, copies: Path, target: Path) -> dict[Path, bytes]:
    folder = target.with_name(f"{target.stem}-photos")
    files = {}
    blocks = [f"# {escape(story.title.text)}"]
    for number, passage in enumerate(passages(story, copies), 1):
        if passage.heading:
            blocks += [f"## {escape(passage.heading)}", *([escape(passage.dateline)] if passage.dateline else [])]
        links: list[str] = []
        for picture in (passage.picture, *passage.companions):
            # The digest keeps a picture from replacing a different one, be it an older export's or the user's.
            name = f"{number:02}-{hashlib.sha256(picture.jpeg).hexdigest()[:10]}.jpg"
            files[folder / name] = picture.jpeg
            links.append(f"![{'' if links else escape(passage.caption)}]({quote(os.fsencode(folder.name))}/{name})")
        blocks += [" ".join(links), escape(passage.text)]
    return files | {target: ("\n\n".join(blocks) + "\n").encode()}


def escape(text: str) -> str:
    """Keep text from being read as Markdown or HTML."""
    inline = re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", " ".join(text.split()))
    inline = inline.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", inline)
