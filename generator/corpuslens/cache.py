"""Values stored by the hash of what they were made from.

An entry is written aside and renamed into place, and starts with the checksum of its content. So
builds can share the folder, and a killed build or a damaged file only costs a recomputation.
"""

import hashlib
import pickle
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

T = TypeVar("T")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def digest(*parts: str | bytes) -> str:
    total = hashlib.sha256()
    for part in parts:
        content = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # A folder of its own, so that clearing never touches what else `folder` holds.
        self._own = folder / "corpuslens-cache"
        self.entries = self._own / "entries"
        self.downloads = self._own / "downloads"

    def load(self, kind: str, key: str) -> Any:
        """Raises KeyError if the entry is missing or damaged."""
        try:
            stored = memoryview((self.entries / kind / key).read_bytes())
        except FileNotFoundError:
            raise KeyError(key) from None
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != _checksum(key, content):
            raise KeyError(key)
        return pickle.loads(content)

    def has(self, kind: str, key: str) -> bool:
        """Only `load` finds out whether the entry is damaged."""
        return (self.entries / kind / key).is_file()

    def store(self, kind: str, key: str, value: object) -> None:
        content = pickle.dumps(value, protocol=pickle.HIGHEST_PROTOCOL)
        target = self.entries / kind / key
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{uuid.uuid4().hex}.partial")
        partial.write_bytes(_checksum(key, content) + content)
        partial.replace(target)

    def get(self, kind: str, key: str, make: Callable[[], T]) -> T:
        try:
            return cast(T, self.load(kind, key))
        except KeyError:
            pass
        value = make()
        self.store(kind, key, value)
        return value

    def keys(self, kind: str, prefix: str = "") -> list[str]:
        """The newest first."""
        paths = (p for p in (self.entries / kind).glob(f"{prefix}*") if p.suffix != ".partial")
        return [path.name for path in sorted(paths, key=lambda path: -path.stat().st_mtime_ns)]

    def sizes(self) -> dict[str, tuple[int, int]]:
        """Files and bytes, by kind."""
        found = {
            folder.name: [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
            for folder in [*sorted(self.entries.glob("*")), self.downloads]
        }
        return {kind: (len(sizes), sum(sizes)) for kind, sizes in found.items() if sizes}

    def clear(self) -> int:
        """Gives the bytes freed."""
        freed = sum(size for _, size in self.sizes().values())
        if self._own.exists():
            shutil.rmtree(self._own)
        return freed


def _checksum(key: str, content: bytes | memoryview) -> bytes:
    total = hashlib.sha256(key.encode())
    total.update(content)
    return total.digest()
