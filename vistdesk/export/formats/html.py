"""One self-contained web page."""

from vistdesk.export.document import document_of
from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.export.templates import filled


def write(job: Job, output: Output) -> None:
    document = document_of(job.story, job.copies)
    jpegs = map(document.jpegs, output.each(document.passages))
    output.open(job.target).writelines(map(str.encode, filled("story.html", page=document, jpegs=jpegs)))
