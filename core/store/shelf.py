"""Things saved by name, a file each: terminal sets, champions, strategies, features."""

from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from evolab.core.errors import InputError, SaveError, UnknownNameError, suggest
from evolab.core.store.files import Saved, file_stem, read_saved, write_saved, writing
from evolab.core.text import MAX_NAME, checked_name, excerpt


class Named(Saved):
    name: str


N = TypeVar("N", bound=Named)


class Shelf(Generic[N]):
    """The user's items in `folder`, behind those that evolab ships. Names match in any case."""

    def __init__(self, kind: type[N], noun: str, folder: Path, shipped: Path | None = None) -> None:
        self._kind = kind
        self._noun = noun
        self._folder = folder
        self._shipped = shipped

    def __contains__(self, name: str) -> bool:
        return self._path(name).is_file()

    def is_shipped(self, name: str) -> bool:
        return self._path(name).parent == self._shipped

    def get(self, name: str) -> N:
        if name in self:
            return read_saved(self._path(name), self._kind)
        items = self.items()[0]
        for item in items:  # a file that was copied in under another name
            if item.name.casefold() == name.strip().casefold():
                return item
        hint = suggest(name, (item.name for item in items))
        raise UnknownNameError(f"There is no {self._noun} '{excerpt(name)}'.{hint}")

    def items(self) -> tuple[list[N], list[str]]:
        """Every item that opens, and a message for each file that does not."""
        items, problems = [], []
        for folder in filter(None, (self._shipped, self._folder)):
            for path in sorted(folder.glob("*.json")):
                try:
                    items.append(read_saved(path, self._kind))
                except SaveError as error:
                    problems.append(str(error))
        return items, problems

    def put(self, item: N, *, replace: bool = False) -> Path:
        item.name = checked_name(item.name, self._noun)
        if self.is_shipped(item.name):
            raise InputError(f"'{item.name}' is a built-in {self._noun}. Choose another name.")
        if item.name in self:
            if not replace:
                raise InputError(f"There is already a {self._noun} '{item.name}'.")
            self.get(item.name)  # refuses to overwrite a damaged or newer file
        write_saved(path := self._path(item.name), item)
        return path

    def delete(self, name: str) -> None:
        if self.is_shipped(self.get(name).name):
            raise InputError(f"'{name}' is a built-in {self._noun}, and cannot be deleted.")
        with writing(path := self._path(name)):
            path.unlink()

    def free_name(self, name: str) -> str:
        """`name`, or the first of `name-2`, `name-3`... that is not taken."""
        name = name[: MAX_NAME - 8]
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return next(candidate for candidate in names if candidate not in self)

    def _path(self, name: str) -> Path:
        file = f"{file_stem(' '.join(name.split()))}.json"
        if self._shipped and (self._shipped / file).is_file():
            return self._shipped / file
        return self._folder / file
