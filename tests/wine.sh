#!/usr/bin/env bash
# Runs Windows Python under Wine with these arguments. It needs `wine` and `micromamba`, and keeps
# a Windows Python, MinGW, a JDK and the dependencies in .wine/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=${YUTNORI_WINE:-$root/.wine}

export WINEPREFIX=$home/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# NumPy crashes on Wine's own C runtime.
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b"
export WINEPATH="Z:$home/env;Z:$home/env/Library/mingw-w64/bin;Z:$home/env/Library/lib/jvm/bin"
export PYTHONPATH="Z:$root"

if [ ! "$home/ready" -nt "$root/pyproject.toml" ]; then
  mkdir -p "$home"
  # Under Wine 8, Python 3.12 crashes as it imports Hypothesis.
  [ -f "$home/env/python.exe" ] || micromamba create -y -q -p "$home/env" --platform win-64 \
    -c conda-forge python=3.11 m2w64-gcc openjdk=17
  "$root/.venv/bin/python" -m build --wheel --outdir "$home" "$root" >/dev/null
  "$root/.venv/bin/pip" install --quiet --upgrade --target "$home/env/Lib/site-packages" \
    --platform win_amd64 --python-version 3.11 --only-binary=:all: \
    "$home"/yutnori-*.whl colorama pytest pytest-xdist
  # The checkout's code runs. The wheel's record stays, to announce the pytest plugin.
  rm -r "$home/env/Lib/site-packages/yutnori" "$home"/yutnori-*.whl
  (wineboot -i && wine winecfg -v win10) >/dev/null 2>&1
  touch "$home/ready"
fi

# Debian's Wine reserves no addresses, so a heap at a random one now and then lies where Windows
# needs a page, and that process does not start. Some containers do not allow this setting.
if setarch -R true 2>/dev/null; then fixed="setarch -R"; else fixed=; fi

# Windows Python needs pipes for its streams. Wine warns each time that a volume has no label.
true | $fixed wine "$home/env/python.exe" "$@" 2>&1 |
  sed -u "s/wine: Read access denied for device.*FS volume label.*//; /^$/d"
