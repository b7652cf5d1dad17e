import sys
from pathlib import Path

# `python -m` puts the working directory first, where a user may have an oracle.py of their own.
sys.path[0:0] = [str(Path(__file__).parent.parent)]
if not sys.flags.safe_path:
    del sys.path[1]

from yutnori.cli import main  # noqa: E402

sys.exit(main())
