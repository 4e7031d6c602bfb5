"""How much a story holds. The limits on text keep the writer's prompt bounded."""

from vistdesk.system.errors import VistdeskError

MAX_PHOTOS = 200
MAX_DETAIL = 200
"""The most characters in the place, occasion or title, or in a caption, note or idea."""
MAX_PEOPLE = 400
MAX_ABOUT = 600
MAX_SENTENCE = 1000
LEAST_CROP = 0.05
"""Of a photo's width and of its height."""


def checked(name: str, typed: str, limit: int = MAX_DETAIL) -> str:
    """What the user typed, on one line and free of stray spaces."""
    text = " ".join(typed.split())
    if len(text) > limit:
        raise VistdeskError(f"The {name} has {len(text):,} characters, and the limit is {limit:,}. Shorten it.")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise VistdeskError(f"The {name} is not valid text. Set the terminal to UTF-8 and type it again.")
    return text
