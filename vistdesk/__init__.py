"""Tell the story of a day from its photos, on your own computer.

The public interface is the command line and the names in `__all__`. All else is internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
