import tracemalloc
from xml.sax.saxutils import escape

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sources.listing import SourceError
from tests.sources.samples import JAN_1, LINK, harvest, item, read, rss

DATE = "2026-01-01T00:00:00Z"
FORMATS = {
    "rss": rss(
        item(1, more="<pubDate>Thu, 01 Jan 2026 00:00:00 GMT</pubDate>")
        + "<description>&lt;p&gt;R&amp;amp;D team&lt;/p&gt;</description>"
    ),
    "rss 1.0": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <channel><title>Acme</title></channel>
        <item rdf:about="1"><title>Cook</title><link>{LINK}</link><dc:date>{DATE}</dc:date>
        <description><![CDATA[<p>R&amp;D team</p>]]></description></item></rdf:RDF>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://acme.example/j/">
        <entry><id>1</id><title type="html">&lt;b&gt;Cook&lt;/b&gt;</title>
        <link rel="self" href="/self"/><link href="1"/><author><name>An Editor</name></author>
        <updated>2026-05-20T00:00:00Z</updated><published>{DATE}</published><summary>R</summary>
        <content type="html">&lt;p&gt;R&amp;amp;D team&lt;/p&gt;</content></entry></feed>""",
    "json feed": {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [
            {"id": 1, "title": "Cook", "url": LINK, "date_published": DATE}
            | {"content_html": "<p>R&amp;D team</p>"}
        ],
    },
}


@pytest.mark.parametrize("body", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_the_same_posting(body):
    [posting] = read("feed", body)
    assert (posting.id, posting.title, posting.url, posting.company) == ("1", "Cook", LINK, "acme")
    assert (posting.published_at, posting.description) == (JAN_1, "<p>R&amp;D team</p>")


WORDPRESS = rss(
    item(1, "Cook &#8211; nights")
    + """<dc:creator>Cook</dc:creator><description>An excerpt</description>
    <content:encoded><![CDATA[<p>All of it</p>]]></content:encoded>
    <job_listing:company><![CDATA[Fish &amp; Co]]></job_listing:company>
    <job_listing:location>Leeds</job_listing:location>
    <job_listing:salary>£30k</job_listing:salary><job_listing:job_type>Temp</job_listing:job_type>"""
).replace(
    "<rss ",
    '<rss xmlns:job_listing="https://acme.example" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" ',
)


def test_wp_job_manager():
    [job] = read("feed", WORDPRESS)
    assert (job.title, job.company, job.location) == ("Cook – nights", "Fish & Co", "Leeds")
    assert (job.description, job.salary_text, job.employment) == (
        "<p>All of it</p>",
        "£30k",
        "Temp",
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda feed: feed.replace("Acme<", "Fish & Chips<"),
        lambda feed: feed.replace("Acme<", "Acme&nbsp;\x0b<"),
        lambda feed: feed.replace('xmlns:job_listing="https://acme.example"', ""),
        lambda feed: f'\n\n<?xml version="1.0"?>{feed}',
        lambda feed: f'<br /><b>Warning</b>: on line 3<?xml version="1.0"?>{feed}',
        lambda feed: feed.replace("An excerpt", "<p>One<br>1 < 2"),
        lambda feed: feed.replace("Acme<", "Acme&#11;<"),
        lambda feed: feed.replace("<channel>", "<channel><image url=x/>"),
        lambda feed: f"{feed}<script>cache()</script>",
    ],
)
def test_a_malformed_feed_reads_as_the_sound_one_does(damage):
    sound = WORDPRESS.replace("<guid>1", "<guid>https://acme.example/?a=1&amp;copy=2")
    sound = sound.replace("/j/1<", "/j?a=1&amp;p=2<")
    assert read("feed", damage(sound)) == read("feed", sound)


def test_a_bare_ampersand_in_a_link_or_title_is_kept():
    link = "https://acme.example/j?a=1&id=2&copy=3"
    [job] = read("feed", rss(f"<title>R&D Cook & Baker</title><link>{link}</link>"))
    assert (job.id, job.url, job.title) == (link, link, "R&D Cook & Baker")


def test_items_that_damage_hides_are_not_taken_for_closed():
    assert harvest("feed", rss(item(1, more="<a><b>"), item(2), item(3)), lists_all=True).incomplete


def test_a_feed_cut_short_is_incomplete():
    result = harvest("feed", rss(item(1), item(2))[:-40], lists_all=True)
    assert (list(result.postings), result.incomplete) == (
        ["1"],
        "the reply is cut short or damaged",
    )


@pytest.mark.parametrize(
    ("text", "encoding", "declared", "header"),
    [
        ("Ingénieur 東京", "utf-8", "", "text/xml"),
        ("Ingénieur 東京", "utf-8-sig", "", ""),
        ("Ingénieur 東京", "utf-16", "UTF-16", ""),
        ("Ingénieur", "latin-1", "ISO-8859-1", ""),
        ("Chef d’équipe €", "cp1252", "UTF-8", ""),
        ("Chef d’équipe €", "cp1252", "ISO-8859-1", ""),
        ("東京", "shift_jis", "Shift_JIS", ""),
        ("Повар", "cp1251", "", "text/xml; charset=windows-1251"),
    ],
)
def test_encodings(text, encoding, declared, header):
    prolog = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    [posting] = read("feed", (prolog + rss(item(1, text))).encode(encoding), content_type=header)
    assert posting.title == text


def test_an_excerpt_cut_in_mid_letter_garbles_nothing_else():
    sound = rss(item("café", "Ingénieur 東京"), item(2, more="<description>Tōkyō</description>"))
    cut = sound.encode().replace("kyō".encode(), "kyō".encode()[:-1])
    first, second = read("feed", cut)
    assert (first, second.description) == (read("feed", sound)[0], "Tōky")


def test_items_that_share_a_link_stay_apart():
    link = "<link>https://board.example/</link>"
    with_ids = rss(*(f"<guid>{n}</guid><title>Cook</title>{link}" for n in (1, 2)))
    without = [f"<title>{title}</title>{link}" for title in ("Cook", "Baker")]
    assert len(read("feed", with_ids)) == len(read("feed", rss(*without))) == 2
    assert read("feed", rss(*without)) == read("feed", rss(*reversed(without)))[::-1]


@pytest.mark.parametrize("order", [1, -1])
def test_an_extension_does_not_replace_the_title_or_description(order):
    own = item(1, more="<description>Soup</description>")
    other = "<j:title>Grade 4</j:title><j:description>Kitchens</j:description>"
    [job] = read("feed", rss("".join([own, other][::order])).replace("<rss ", '<rss xmlns:j="j" '))
    assert (job.title, job.description) == ("Cook", "Soup")


def test_title_pattern():
    pattern = r"(?P<title>.+) at (?P<company>.+) \((?P<location>.+)\)"
    feed = rss(item(1, "Cook at Acme Ltd (Leeds)"), item(2, "Baker"))
    jobs = [(p.title, p.company, p.location) for p in read("feed", feed, title_pattern=pattern)]
    assert jobs == [("Cook", "Acme Ltd", "Leeds"), ("Baker", "acme", "")]


def atom(entry):
    entry = f'<entry><id>1</id><link href="{LINK}"/>{entry}</entry>'
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'


def test_an_author_that_the_title_names_is_the_employer():
    [job] = read("feed", atom("<title>Cook @Fish</title><author><name>Fish</name></author>"))
    assert (job.title, job.company) == ("Cook", "Fish")


@pytest.mark.parametrize(
    ("content", "html"),
    [
        ("<content>a &lt; b\nc</content>", "a &lt; b<br>c"),
        (
            '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">a<br/></div></content>',
            "<div>a<br></div>",
        ),
    ],
)
def test_atom_content_types(content, html):
    assert read("feed", atom(f"<title>Cook</title>{content}"))[0].description == html


def test_entities_neither_explode_nor_read_files(tmp_path):
    (tmp_path / "private").write_text("private")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    for entities in (f'<!ENTITY e0 "ha">{laughs}', f'<!ENTITY e12 SYSTEM "{tmp_path}/private">'):
        with pytest.raises(SourceError, match="entities"):
            read("feed", f"<!DOCTYPE rss [{entities}]>{rss(item(1, '&e12;'))}")


def test_deep_nesting_and_endless_parts_are_refused():
    with pytest.raises(SourceError, match="nested"):
        read("feed", rss(item(1, more="<a>" * 50_000 + "</a>" * 50_000)))
    with pytest.raises(SourceError, match="parts"):
        read("feed", rss("<a/>" * 2_100_000))


@pytest.mark.parametrize(
    "body",
    [f"<rss><channel>{'<item/>' * 400_000}</channel></rss>", {"items": [{}] * 400_000}],
    ids=["rss", "json"],
)
def test_too_many_items_are_refused_before_they_are_read(body):
    tracemalloc.start()
    try:
        with pytest.raises(SourceError, match="more than 100,000 jobs"):
            read("feed", body)
        assert tracemalloc.get_traced_memory()[1] < 60_000_000
    finally:
        tracemalloc.stop()


WORDS = st.text("abcXYZ019é東'\"&-+#", min_size=1, max_size=6).map(lambda word: f"{word}x")


@given(st.dictionaries(st.integers(0, 99), st.lists(WORDS, min_size=1, max_size=4), max_size=4))
def test_agrees_with_feedparser(titles):
    date = "<pubDate>Tue, 06 Jan 2015 03:52:48 -0500</pubDate>"
    feed = rss(*(item(n, escape(" ".join(words)), date) for n, words in titles.items()))
    ours = [(p.id, p.title, p.url) for p in read("feed", feed)]
    assert ours == [(e.id, e.title, e.link) for e in feedparser.parse(feed).entries]


@given(st.integers(0, len(WORDPRESS)), st.integers(0, 20), st.binary(max_size=3))
def test_any_damage_gives_sound_postings_or_a_source_error(start, length, junk):
    body = WORDPRESS.encode()
    try:
        postings = read("feed", body[:start] + junk + body[start + length :])
    except SourceError:
        return
    assert all(posting.id and posting.title and posting.url for posting in postings)
