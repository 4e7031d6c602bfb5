"""Tell the story of a day from its photos, on your own computer.

    story = vistdesk.tell("Pictures/Rome", people="my sister Maya")
    story.stretch(story.max_length).export("rome.pdf")

The public interface is the command line and the names in `__all__`. All else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from vistdesk.system.errors import VistdeskError

if TYPE_CHECKING:
    from vistdesk.api import Story, load, tell

__version__ = "0.1.0"
__all__ = ["Story", "VistdeskError", "__version__", "load", "tell"]


def __getattr__(name: str) -> object:
    """The window and the command line start sooner without the API."""
    if name not in __all__:
        raise AttributeError(f"module 'vistdesk' has no attribute {name!r}")
    return getattr(import_module("vistdesk.api"), name)
