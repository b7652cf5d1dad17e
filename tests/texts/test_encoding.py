import pytest

from tests.helpers import ROOT
from texts.encoding import codec_of, decode

SOURCE = (ROOT / "tests" / "students" / "table.c").read_text()
KOREAN = ["김", "이", "김현우.cpp", "2023_박지성/main.py", "1234123412 # 예제", "// 윷\n" + SOURCE]


@pytest.mark.parametrize("text", KOREAN, ids=range(len(KOREAN)))
@pytest.mark.parametrize("codec", ["cp949", "utf-8", "utf-8-sig", "utf-16"])
def test_short_korean_text_is_read_and_can_be_written_back(text, codec):
    data = text.encode(codec)
    assert decode(data) == text
    assert data.decode(codec_of(data)).encode(codec_of(data)) == data


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("// 计算最大的分数\n// 每次移动一个棋子\n" + SOURCE, "gbk"),
        ("// café\n" + SOURCE, "cp1252"),
        ("if(a<b&&c>d){}[]|~^;", "ascii"),
        ("190", "utf-16-le"),
        ("190", "utf-16-be"),
        ("", "ascii"),
    ],
    ids=lambda value: value[:9],
)
def test_other_text_is_not_garbled(text, codec):
    assert decode(text.encode(codec)) == text
