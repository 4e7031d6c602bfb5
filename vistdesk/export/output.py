"""Where a format writes. Its files wait on the disk without names, so that a crash leaves none of them behind."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, TypeVar

from vistdesk.export.job import Caution
from vistdesk.system.atomic import write_all
from vistdesk.system.progress import Progress, Report, Stage, unreported

T = TypeVar("T")

_PIECE = 1 << 20


class Output(ExitStack):
    def __init__(self, folder: Path | None = None, report: Report = unreported) -> None:
        """An export's files wait in the `folder` that they are for, since the system's disk may be the full one."""
        super().__init__()
        self.report = report
        self.cautions: list[Caution] = []
        self._folder = folder
        self._waiting: dict[Path, tuple[BinaryIO, int, int | None]] = {}
        self._outdated: list[Path] = []
        self._shared: BinaryIO | None = None

    @property
    def paths(self) -> list[Path]:
        return list(self._waiting)

    def open(self, path: Path) -> BinaryIO:
        """A file to write piece by piece, and to leave open."""
        self._waiting[path] = (file := self._nameless()), 0, None
        return file

    def put(self, path: Path, content: bytes) -> None:
        """Small files share one, since a process may open only so many."""
        self._shared = self._shared or self._nameless()
        self._waiting[path] = self._shared, self._shared.seek(0, 2), len(content)
        self._shared.write(content)

    def remove(self, paths: Iterable[Path]) -> None:
        """These are an earlier export's, and go once this one is whole, unless it has them too."""
        self._outdated += paths

    def each(self, items: Sequence[T], stage: Stage = "export") -> Iterator[T]:
        """Go through them, reporting each. That is also where the user's Cancel takes effect."""
        for done, item in enumerate(items):
            self.report(Progress(stage, done, len(items)))
            yield item

    def content(self, path: Path) -> Iterator[bytes]:
        file, start, size = self._waiting[path]
        end = file.seek(0, 2) if size is None else start + size
        file.seek(start)
        while piece := file.read(min(_PIECE, end - file.tell())):
            yield piece

    def commit(self) -> None:
        write_all({path: self.content(path) for path in self._waiting})
        for path in set(self._outdated) - set(self._waiting):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                left = f"{path} is of an earlier export, and could not be removed: {error.strerror}."
                self.cautions.append(Caution("leftover", left))

    def _nameless(self) -> BinaryIO:
        file = TemporaryFile(prefix=".vistdesk-", dir=self._folder)  # noqa: SIM115

        @self.callback
        def discard() -> None:
            with suppress(OSError):  # what did not fit on the disk is tried once more
                file.close()

        return file
