"""One self-contained web page."""

from vistdesk.export.job import Files, Job
from vistdesk.export.page import page_of
from vistdesk.export.templates import filled


def render(job: Job) -> Files:
    return {job.target: filled("story.html", page=page_of(job.story, job.copies)).encode()}
