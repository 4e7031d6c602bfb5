"""The themes. Their fonts are in resources/fonts, and their sizes are for an A4 page."""

from dataclasses import dataclass

from vistdesk.export.job import ThemeName
from vistdesk.export.layout.page import Align, Style


@dataclass(frozen=True)
class Colours:
    paper: str
    ink: str
    muted: str
    accent: str


@dataclass(frozen=True)
class Theme:
    title: Style
    aside: Style
    """For a dedication, and for words that stand alone."""
    body: Style
    label: Style
    align: Align
    inside: Colours
    cover: Colours
    land: str
    water: str


ON_A_PHOTO = Colours("#000000", "#ffffff", "#f4f1ea", "#ffffff")

THEMES: dict[ThemeName, Theme] = {
    "classic": Theme(
        title=Style("EB Garamond", 16, 1.08),
        aside=Style("EB Garamond", 7.4, 1.35, italic=True),
        body=Style("EB Garamond", 5.5, 1.28),
        label=Style("EB Garamond", 4.0, 1.4, tracking=0.12),
        align="center",
        inside=Colours("#fbf8f1", "#2a2520", "#62584b", "#9a4a2b"),
        cover=Colours("#f1e9d9", "#2a2520", "#6b6051", "#9a4a2b"),
        land="#f0e7d3",
        water="#cbdcdc",
    ),
    "modern": Theme(
        title=Style("Inter", 14, 1.1, 700, tracking=-0.025),
        aside=Style("Inter", 6, 1.4, tracking=-0.01),
        body=Style("Inter", 4.3, 1.48),
        label=Style("Inter", 3.3, 1.5, 700, tracking=0.07),
        align="left",
        inside=Colours("#ffffff", "#1b1e21", "#555c63", "#0d6670"),
        cover=Colours("#0f3d46", "#ffffff", "#bcdadb", "#f2b84b"),
        land="#f1f2f0",
        water="#c6dfe4",
    ),
    "evening": Theme(
        title=Style("Playfair Display", 15, 1.15, italic=True),
        aside=Style("Playfair Display", 6.6, 1.4, italic=True),
        body=Style("Lora", 4.6, 1.5),
        label=Style("Lora", 3.6, 1.5, tracking=0.13),
        align="center",
        inside=Colours("#191b21", "#efe9dd", "#bfbaab", "#d8b26a"),
        cover=Colours("#111318", "#f6f0e3", "#c9b48a", "#d8b26a"),
        land="#2f333c",
        water="#1e2733",
    ),
}
