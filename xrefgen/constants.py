"""Groups of named integers, for the hottest loops."""

from types import ModuleType
from typing import TypeVar, cast

_Group = TypeVar("_Group", bound=type)


def constants(group: _Group) -> _Group:
    """Makes a class into a module, whose attributes Python 3.11 reads several times as fast."""
    module = ModuleType(group.__name__, group.__doc__)
    vars(module).update((name, value) for name, value in vars(group).items() if name.isupper())
    return cast(_Group, module)
