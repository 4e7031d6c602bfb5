"""One self-contained web page."""

from vistdesk.export.document import document_of
from vistdesk.export.formats.templates import filled
from vistdesk.export.job import Files, Job


def render(job: Job) -> Files:
    return {job.target: filled("story.html", page=document_of(job.story, job.copies)).encode()}
