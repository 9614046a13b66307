"""The state of an explorer, other than its control values."""

import hashlib
from copy import copy
from dataclasses import dataclass, fields

import numpy as np

type Snapshot = dict[str, object]


@dataclass
class State:
    """A subclass adds fields. A field that only records a result has `compare=False`."""

    def snapshot(self, results: bool = True) -> Snapshot:
        """A copy of the fields. Without `results`, only of those that affect the picture."""
        names = [field.name for field in fields(self) if results or field.compare]
        return {name: copy(getattr(self, name)) for name in names}

    def restore(self, snapshot: Snapshot) -> None:
        for name, value in snapshot.items():
            setattr(self, name, copy(value))

    def compute_digest(self) -> str:
        """A hash that two states share only if they give the same pictures."""
        values = [np.asarray(value).tolist() for value in self.snapshot(results=False).values()]
        return hashlib.blake2b(repr(values).encode(), digest_size=8).hexdigest()
