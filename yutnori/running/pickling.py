"""Pickle a callable for the process that will call it."""

import functools
import io
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

from texts.problems import Problem

_registering = Lock()
_CACHED_FUNCTION = type(functools.cache(len))


def _can_be_imported(module: ModuleType) -> bool:
    """Return whether a module can be imported by its name.

    A test module under pytest's --import-mode=importlib cannot.
    """
    file = Path(module.__file__ or "")
    place = file.parent if file.name == "__init__.py" else file.with_suffix("")
    return any(Path(root, *module.__name__.split(".")).absolute() == place for root in sys.path)


def pickled(function: Callable[[list[int]], object]) -> bytes:
    import cloudpickle

    def cached(wrapped: Any, parameters: dict[str, Any]) -> Any:
        return functools.lru_cache(**parameters)(wrapped)

    def send_whole(module: ModuleType | None) -> None:
        name, file = getattr(module, "__name__", ""), getattr(module, "__file__", None) or ""
        if not module or name in cloudpickle.list_registry_pickle_by_value():
            return
        ours = file.endswith(".py") and name.split(".")[0] not in sys.stdlib_module_names
        if ours and name != "__main__" and not _can_be_imported(module):
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            # A cached function pickles as its name, which means nothing outside a notebook.
            if isinstance(value, _CACHED_FUNCTION):
                return cached, (value.__wrapped__, value.cache_parameters())
            if isinstance(value, FunctionType | type):
                send_whole(sys.modules.get(value.__module__))
            return super().reducer_override(value)

    if not callable(function):
        raise Problem("not-a-solver", value=repr(function))
    buffer = io.BytesIO()
    with _registering, ExitStack() as undo:
        try:
            Pickler(buffer).dump(function)
        except Exception as error:
            raise Problem("cannot-send", detail=str(error)) from None
    return buffer.getvalue()
