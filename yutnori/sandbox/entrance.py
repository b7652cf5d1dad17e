"""The sandbox of this system.

`Sandbox(access).child(...)` starts a process that can reach only what `access` allows. How much of
that a machine enforces is measured by `running/protection.py`. Where a right to write
would outlast the sandbox, as on Windows, `withdraw_writing` takes it back.
"""

import sys

from yutnori.sandbox.access import MOST_FILE_BYTES, MOST_TASKS, OUR_FOLDERS, Access

if sys.platform == "win32":
    from yutnori.sandbox.windows import Sandbox, withdraw_writing
else:
    from yutnori.sandbox.posix import Sandbox, withdraw_writing

__all__ = ["MOST_FILE_BYTES", "MOST_TASKS", "OUR_FOLDERS", "Access", "Sandbox", "withdraw_writing"]
