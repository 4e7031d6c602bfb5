"""A Markdown file, with its photos in a folder beside it."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from vistdesk.export.document import document_of
from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.export.replacing import digest_of, is_named_by_digest, may_remove


def write(job: Job, output: Output) -> None:
    page, folder = document_of(job.story, job.copies), job.target.with_name(f"{job.target.stem}-photos")
    steps = enumerate(output.each(page.passages), 1)
    blocks = [f"# {escape(page.title)}", escape(page.dateline), escape(page.dedication)]
    for part in page.parts:
        blocks += [f"## {escape(part.heading)}", escape(part.dateline)] if part.heading else []
        for passage, (number, _) in zip(part.passages, steps, strict=False):
            links = []
            for picture, jpeg in zip(passage.pictures, page.jpegs(passage), strict=True):
                name = f"{number:02}-{digest_of(jpeg.content)}.jpg"
                output.put(folder / name, jpeg.content)
                links.append(f"![{picture.name}]({quote(os.fsencode(folder.name))}/{name})")
            blocks += [" ".join(links), escape(passage.text)]
    text = "\n\n".join(filter(None, blocks)) + "\n"
    output.put(job.target, text.encode())
    output.remove(_unlinked(folder, job.target, text))


def escape(text: str) -> str:
    """Keep text from being read as Markdown or HTML."""
    inline = re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", " ".join(text.split()))
    inline = inline.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", inline)


def _unlinked(folder: Path, target: Path, text: str) -> list[Path]:
    """An earlier export's photos that the story no longer has. NAME.md and NAME.markdown share a folder."""
    twin = target.with_suffix(".markdown" if target.suffix.lower() == ".md" else ".md")
    linked = text + (twin.read_text("utf-8", "replace") if twin.is_file() else "")
    unlinked = (path for path in folder.glob("*.jpg") if path.name not in linked)
    return [path for path in unlinked if is_named_by_digest(path) and may_remove(path)]
