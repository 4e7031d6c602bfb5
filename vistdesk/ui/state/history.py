"""Undo and Redo, for edits and for the library alike."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QUndoCommand, QUndoStack

T = TypeVar("T")
_STEPS = 500


class _Swap(QUndoCommand, Generic[T]):
    """Holds the state that is not current. Redo thus brings back what the models wrote after the step, too."""

    def __init__(self, name: str, swap: Callable[[T], T], other: T) -> None:
        super().__init__(name)
        self._swap, self._other = swap, other

    def redo(self) -> None:
        given, self._other = self._other, self._swap(self._other)
        self.setObsolete(given is self._other)  # it could not be taken, and must not run backwards later

    def undo(self) -> None:
        self.redo()


class History(QUndoStack):
    def __init__(self) -> None:
        super().__init__(undoLimit=_STEPS)
        self._gesture: object = None
        self.indexChanged.connect(self.end_gesture)

    def do(self, name: str, swap: Callable[[T], T], new: T, gesture: object = None) -> None:
        """`swap` makes a state current and gives the one that was, or the same if it cannot.

        Changes of one gesture are one step.
        """
        if gesture is not None and gesture == self._gesture:
            swap(new)
        else:
            self.push(_Swap(name, swap, new))
            self._gesture = gesture

    def end_gesture(self) -> None:
        self._gesture = None
