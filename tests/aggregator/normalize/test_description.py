import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.normalize.description import MAX_LENGTH, plain_text, sanitize

REL = 'rel="noopener noreferrer"'


@pytest.mark.parametrize(
    ("markup", "clean"),
    [
        ("", ""),
        ('<p style="x" class="y" title="z" onclick="go()"><span>Hi</span></p>', "<p>Hi</p>"),
        ('<p>Hi<img src="https://t.example/pixel.gif"></p>', "<p>Hi</p>"),
        ("<p>Hi</p><script>go()</script><style>p{}</style><iframe>x</iframe>", "<p>Hi</p>"),
        ('<p>Hi</p><p>&nbsp;<br></p><a href="https://a.example/"><img src=x></a>', "<p>Hi</p>"),
        ("<h1>A</h1><h4>B</h4><h1>C</h1>", "<h2>A</h2><h3>B</h3><h2>C</h2>"),
        ("<h5>A</h5><h3>B</h3>", "<h2>A</h2><h2>B</h2>"),
        ("<p>open <b>bold", "<p>open <b>bold</b></p>"),
        ("&lt;p&gt;R&amp;amp;D team&lt;/p&gt;", "<p>R&amp;D team</p>"),
        ("<p>Know &lt;div&gt; well</p>", "<p>Know &lt;div&gt; well</p>"),
        ("<p>a\x1b&#27;\x9b\u202e\ud800b Ingénieur 東京</p>", "<p>ab Ingénieur 東京</p>"),
        ("One\r\ntwo\n\nDo:\n- x\n* y", "<p>One<br>two</p><p>Do:</p><ul><li>x</li><li>y</li></ul>"),
        ("if a<b & c, ask <jo@a.example>", "<p>if a&lt;b &amp; c, ask &lt;jo@a.example&gt;</p>"),
        ("<b>One</b>\ntwo", "<p><b>One</b><br>two</p>"),
    ],
)
def test_sanitising(markup, clean):
    assert sanitize(markup) == clean


@pytest.mark.parametrize(
    ("href", "base", "kept"),
    [
        ("https://b.example/x", "", "https://b.example/x"),
        ("mailto:jobs@b.example", "", "mailto:jobs@b.example"),
        ("/apply", "https://a.example/jobs/1", "https://a.example/apply"),
        ("//b.example/x", "https://a.example/jobs/1", "https://b.example/x"),
        ("/apply", "", None),
        ("/apply", "https://[", None),
        ("javascript:go()", "https://a.example/", None),
        (" JaVa\tScript:go()", "https://a.example/", None),
        ("data:text/html,x", "https://a.example/", None),
    ],
)
def test_links(href, base, kept):
    clean = sanitize(f'<p><a href="{href}" rel="nofollow" target="_blank">x</a></p>', base)
    assert clean == (f'<p><a href="{kept}" {REL}>x</a></p>' if kept else "<p>x</p>")


def test_plain_text_has_a_line_for_each_block():
    markup = '<h1>R&amp;D</h1><p>a  <b>b</b>old\n<a href="http://a/<>">1&nbsp;&lt; 2</a><br>c</p>'
    assert plain_text(sanitize(markup)) == "R&D\na bold 1 < 2\nc"


def test_a_long_description_is_cut_and_stays_well_formed():
    clean = sanitize("<ul>" + "<li>word</li>" * MAX_LENGTH)
    assert clean.endswith("</ul>")
    assert MAX_LENGTH - 20 < len(clean) < MAX_LENGTH + 20


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 19_000 + "text",
        "<ul><li>" * 12_000 + "text",
        "".join(f"<p><b id={n}></p>" for n in range(3000)) + "<p>text" * 3000,
    ],
    ids=["blocks", "lists", "reopened"],
)
def test_deep_nesting_is_flattened_and_keeps_its_text(markup):
    clean = sanitize(markup)
    assert "text" in clean
    assert {element.tag for element in lxml.html.fromstring(clean).iter()} <= {"div", "p", "br"}
    assert len(clean) < len(markup)


PIECES = ["<", ">", "</", "a", " href=", '"', "'", "javascript:", "http://a/", "p", "h1", "img"]
PIECES += ["script", "svg", "math", "table", "<!--", "-->", " onload=x", "&lt;", "&#1;", "\n", "/"]
PIECES += ["<a href=", "<p>", "</p>", "<h1>", "</a>", "<b>", "\x00", "\u202e"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_nothing_active_survives(markup):
    page = lxml.html.fragment_fromstring(sanitize(markup, "https://a.example/"), "div")
    for element in page.iter():
        assert element.tag in {"div", "p", "br", "a", "b", "h2", "h3", "table", "ul", "li"}
        assert set(element.attrib) <= {"href", "rel"}
        assert element.get("href", "http:").startswith(("http:", "https:"))
