import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.query.words import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Senior Back-End Engineer (m/f/d)", "senior back end engineer m f d"),
        ("C, C#, C++ and F♯", "c c# c++ and f#"),
        ("C/C++17, C#/.NET8", "c c++ 17 c# .net 8"),
        ("ASP.NET, C#.NET and VB.Net", "asp .net c# .net and vb .net"),
        ("net pay at example.net. Networks...network", "net pay at example net networks network"),
        ("5+ years, #hiring, job# 4", "5 years hiring job 4"),
        ("R&D, not R & D or Smith&Co", "r&d not r d or smith co"),
        ("Ingénieur Inge\u0301nieur INGÉNIEUR", "ingenieur ingenieur ingenieur"),
        ("Łódź Tromsø Straße İstanbul Đà Nẵng", "lodz tromso strasse istanbul da nang"),
        ("Soft\xadware ﬁnance Ｃ＋＋ 𝗥𝘂𝘀𝘁 Acme™", "software finance c++ rust acme"),
        ("we’re\xa0hiring—now🚀go", "we re hiring now go"),
        ("РАЗРАБОТЧИК Αθήνας", "разработчик αθηνασ"),
        ("東京のJavaエンジニア", "東 京 の java エ ン ジ ニ ア"),
        ("ｴﾝｼﾞ 개발자", "エ ン ジ 개 발 자"),
        ("हिन्दी शिक्षक", "हिन्दी शिक्षक"),
        ("a\x00b\ud800c", "a b c"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@given(st.text() | st.text("acr#+&.net é東_"))
def test_words_are_their_own_words(text):
    found = words(text)
    assert words(" ".join(found)) == found


def test_a_long_text_that_folds_to_more_bytes_than_it_has_characters_is_whole():
    assert words("a東㍿ " * 5000) == ["a", "東", "株", "式", "会", "社"] * 5000
