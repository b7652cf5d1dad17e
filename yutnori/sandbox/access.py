"""What a confined process may reach. Each system enforces it in its own way."""

from dataclasses import dataclass
from pathlib import Path

MOST_TASKS = 1000  # Processes and threads together.
MOST_FILE_BYTES = 128 << 20  # For one file. A trace's log and a static program fit.

_PACKAGE = Path(__file__).resolve().parent.parent
# They know the answers. In a checkout, the others lie beside `yutnori` and not in it.
_OURS = ("yutnori", "oracle", "reports", "solvers", "texts")
OUR_FOLDERS = (
    (_PACKAGE,) if (_PACKAGE / "oracle").is_dir() else tuple(_PACKAGE.parent / n for n in _OURS)
)


@dataclass(frozen=True)
class Access:
    writable: Path
    readable: tuple[Path, ...] | None  # Beside the system's own files. None for everything.
    hidden: tuple[Path, ...] = OUR_FOLDERS  # Even where it lies in a readable folder.
