"""The story's words alone."""

from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Story


def write(job: Job, output: Output) -> None:
    output.put(job.target, (as_text(job.story, " ") + "\n").encode())


def as_text(story: Story, between: str = "\n") -> str:
    """The title, then each chapter under its heading, with `between` between its sentences."""
    blocks, told, first = [story.title.text], sentences(story), 0
    for chapter in story.chapters:
        photos = range(first, first := first + len(chapter.moments))
        blocks += [chapter.heading.text] if len(story.chapters) > 1 else []
        blocks.append(between.join(sentence.text for sentence in told if sentence.photo in photos))
    return "\n\n".join(blocks)
