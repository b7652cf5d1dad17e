"""The wheel installs one name. The checkout's other packages go inside it."""

import re
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

INSIDE = ("oracle", "reports", "solvers", "texts")
_IMPORT = re.compile(rf"^(\s*from )({'|'.join(INSIDE)})\b".encode(), re.M)


class OneName(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.copies = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        for package in "yutnori", *INSIDE:
            for file in Path(self.root, package).rglob("*"):
                if file.is_file() and "__pycache__" not in file.parts:
                    name = Path("yutnori" * (package in INSIDE), file.relative_to(self.root))
                    copy, data = Path(self.copies.name, name), file.read_bytes()
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(
                        _IMPORT.sub(rb"\1yutnori.\2", data) if file.suffix == ".py" else data
                    )
                    build_data["force_include"][str(copy)] = name.as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.copies.cleanup()
