"""A record for Python to read. NumPy takes microseconds to find a field by its attribute, and does so every time."""

from typing import Any, cast

import numpy as np

from kanbansim.compiler.records import R


class _Quick:
    def __init__(self, record: Any) -> None:
        vars(self)["_record"] = record

    def __getattr__(self, name: str) -> Any:
        record = vars(self).get("_record")
        if record is None or name not in record.dtype.fields:
            raise AttributeError(name)
        value = record[name]
        if value.dtype.fields:
            value = [_Quick(each) for each in value] if isinstance(value, np.ndarray) else _Quick(value)
        elif not isinstance(value, np.ndarray):
            value = value.item()
        vars(self)[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._record[name] = value
        vars(self).pop(name, None)


def quick(record: R) -> R:
    """A stand-in that remembers each field and passes writes on. Nothing else may change the record meanwhile."""
    return cast(R, _Quick(record))
