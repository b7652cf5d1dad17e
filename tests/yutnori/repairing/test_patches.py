import subprocess

import pytest

from tests.helpers import needs, write
from yutnori.repairing import patches


@pytest.mark.parametrize("autocrlf", ["false", "true", "input"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_git_applies_the_diff(here, encoding, ending, autocrlf):
    needs("git")
    subprocess.run(["git", "init", "-q", ".."], check=True)
    subprocess.run(["git", "config", "core.autocrlf", autocrlf], check=True)
    text = "// 주사위 윷놀이\nint at; // 현재 칸\nint score = 18;\n".replace("\n", ending)
    source = write("내 풀이/a.c", original := text.encode(encoding))
    edited = patches.editable(original).replace(b"18", b"19")
    diff = patches.patch(str(source), original, edited, 1).diff

    subprocess.run(["git", "apply"], input=diff.encode(), check=True)

    assert patches.saved_like(original, edited) == text.replace("18", "19").encode(encoding)
    # Git may give the file the line endings that it is set to.
    assert patches.editable(source.read_bytes()).splitlines() == edited.splitlines()
