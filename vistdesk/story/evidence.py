"""All that is known to be true of one photo. The graph, the writer, the critic and the window read this one value."""

from collections.abc import Sequence
from dataclasses import dataclass

from vistdesk.story.cast import Person, present
from vistdesk.story.value import Moment


@dataclass(frozen=True)
class Evidence:
    caption: str
    """The captioner's that fits the photo best, or the user's."""
    tags: tuple[str, ...]
    """The few themes that are sure enough to be told."""
    details: tuple[str, ...]
    """Things that both models see, and that the caption leaves out."""
    people: tuple[Person, ...]
    """Ticked by the user, or named in the file or the note."""
    landmark: str
    """From the user, or from where the photo was taken."""
    note: str
    """The owner's note, and the facts about the day that belong here."""

    @property
    def seen(self) -> str:
        """What the models saw, as one text."""
        return " ".join([self.caption, *self.tags, *self.details])


def evidence_of(moment: Moment, cast: Sequence[Person] = ()) -> Evidence:
    """Models that had to be corrected on the caption are not trusted on the rest either."""
    trusted, photo = moment.caption.edited is None, moment.photo
    return Evidence(
        caption=moment.caption.text,
        tags=moment.tags if trusted else (),
        details=moment.details if trusted else (),
        people=present(moment.people, photo.people, moment.note, cast),
        landmark=moment.sight,
        note=" ".join(filter(None, [moment.note, *moment.facts])),
    )
