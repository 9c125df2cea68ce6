"""Results that are slow or cost money (OCR, model replies), kept under the hash of what produced them."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from estdata.files import write_atomically


@dataclass(frozen=True)
class Cache:
    """One JSON file an entry, so that any number of processes can share it and it can be deleted at will."""

    folder: Path

    def get(self, key: Any) -> Any | None:
        try:
            return json.loads(self._path(key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, key: Any, value: Any) -> None:
        write_atomically(self._path(key), json.dumps(value).encode())

    def _path(self, key: Any) -> Path:
        name = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
        return self.folder / name[:2] / f"{name}.json"
