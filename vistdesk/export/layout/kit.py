"""What every layout is made with: a theme, a ruler for its words, and the subjects of the photos."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from vistdesk.album.photo import WHOLE
from vistdesk.export.document import Document, Passage
from vistdesk.export.job import ThemeName
from vistdesk.export.layout import typeset
from vistdesk.export.layout.crops import Subject, crop, subject_of
from vistdesk.export.layout.lines import Ruler, curled, runs_leftwards
from vistdesk.export.layout.page import Align, Block, Frame, Rect, Style, Words, filled
from vistdesk.export.layout.themes import THEMES, Colours, Theme
from vistdesk.export.output import Output
from vistdesk.export.pictures import Picture


@dataclass(frozen=True)
class Kit:
    theme: Theme
    ruler: Ruler
    subjects: Mapping[str, Subject]
    """By the picture's name."""
    colours: Colours
    align: Align
    scale: float = 1.0
    """Of the theme's type."""

    def on(self, colours: Colours) -> "Kit":
        return replace(self, colours=colours)

    def aligned(self, align: Align) -> "Kit":
        return replace(self, align=align)

    def scaled(self, by: float) -> "Kit":
        return replace(self, scale=self.scale * by)

    def frame(self, picture: Picture, rect: Rect) -> Frame | None:
        """None if a crop of that shape would take more than plain margins."""
        box = crop(picture.shape, rect.width / rect.height, self.subjects[picture.name])
        return box and Frame(picture, rect, box)

    def within(self, picture: Picture, room: Rect) -> Frame:
        """Whole, in the middle of the room."""
        width = min(room.width, room.height * picture.shape)
        height = width / picture.shape
        rect = Rect(room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height)
        return Frame(picture, rect, WHOLE)

    def covers_a_face(self, frame: Frame, rect: Rect) -> bool:
        return any(frame.where(face).overlaps(rect) for face in self.subjects[frame.picture.name].faces)

    def words(self, text: str, style: Style, width: float, colour: str = "", *, even: bool = False) -> Block:
        style, leftwards = style.scaled(self.scale), runs_leftwards(text)
        lines = self.ruler.lines(curled(text), style, width, even=even or self.align == "center")
        align: Align = "right" if leftwards and self.align == "left" else self.align
        rect = Rect(0, 0, width, len(lines) * style.pitch)
        words = Words(lines, rect, style, colour or self.colours.ink, align, leftwards)
        return Block((words,), rect.height) if lines else Block()

    def fitted(self, text: str, style: Style, width: float, height: float, colour: str = "") -> Block:
        """In smaller type until it fits, and if it can with every word whole."""
        widest = max((self.ruler.width(word, style.scaled(self.scale)) for word in curled(text).split()), default=1)
        kit = self.scaled(min(max(0.99 * width / max(widest, 1), 0.55), 1))
        while (block := kit.words(text, style, width, colour, even=True)).height > height:
            kit = kit.scaled(0.92)
        return block

    def label(self, text: str, width: float, colour: str = "") -> Block:
        return self.fitted(text.upper(), self.theme.label, width, 16 * self.scale, colour or self.colours.accent)

    def told(self, passage: Passage, width: float) -> Block:
        """A passage's label and sentences, in lines no longer than are easy to read."""
        measure = min(width, 150 * self.scale)
        words = self.words(passage.text, self.theme.body, measure)
        block = self.label(passage.label, measure).then(0.8 * self.scale, words)
        return Block(block.at((width - measure) / 2 * (self.align == "center"), 0), block.height)

    def rule(self, width: float) -> Block:
        centred = self.align == "center"
        length, thickness = 14 * self.scale, (0.3 if centred else 1.1) * self.scale
        line = filled(Rect((width - length) / 2 * centred, 0, length, thickness), self.colours.accent)
        return Block((line,), thickness)

    def titled(self, title: str, dateline: str, width: float, height: float, size: float = 1) -> Block:
        """A title that takes at most `height`, over a rule and its dateline."""
        gap = (2 + 4 * size) * self.scale
        words = self.fitted(title, self.theme.title.scaled(size), width, height)
        date = self.scaled(0.9 + 0.35 * size).label(dateline, width, self.colours.muted)
        return words.then(gap, self.rule(width)).then(gap, date) if words.items else date


def kit_for(document: Document, theme: ThemeName, output: Output) -> Kit:
    pictures = [picture for passage in document.passages for picture in passage.pictures]
    subjects = {picture.name: subject_of(picture) for picture in output.each(pictures, "layout")}
    return Kit(chosen := THEMES[theme], Ruler(typeset.widths), subjects, chosen.inside, chosen.align)
