"""A Markdown file, with its photos in a folder beside it."""

import hashlib
import os
import re
from itertools import count
from urllib.parse import quote

from vistdesk.export.document import document_of
from vistdesk.export.job import Files, Job


def render(job: Job) -> Files:
    page, folder = document_of(job.story, job.copies), job.target.with_name(f"{job.target.stem}-photos")
    files, numbers = {}, count(1)
    blocks = [f"# {escape(page.title)}", escape(page.dateline)]
    for part in page.parts:
        blocks += [f"## {escape(part.heading)}", escape(part.dateline)] if part.heading else []
        for passage, number in zip(part.passages, numbers, strict=False):
            links: list[str] = []
            for picture in (passage.picture, *passage.companions):
                # The digest keeps a picture from replacing a different one, be it an older export's or the user's.
                name = f"{number:02}-{hashlib.sha256(picture.jpeg).hexdigest()[:10]}.jpg"
                files[folder / name] = picture.jpeg
                links.append(f"![{'' if links else escape(passage.caption)}]({quote(os.fsencode(folder.name))}/{name})")
            blocks += [" ".join(links), escape(passage.text)]
    return files | {job.target: ("\n\n".join(filter(None, blocks)) + "\n").encode()}


def escape(text: str) -> str:
    """Keep text from being read as Markdown or HTML."""
    inline = re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", " ".join(text.split()))
    inline = inline.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", inline)
