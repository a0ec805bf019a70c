import pytest

from sources.durations import Duration
from sources.mapping import Fields
from sources.settings import Source

URL = "https://acme.example/jobs"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"type": "greenhose", "board": "a"}, 'did you mean "greenhouse"'),
        ({"type": "rss", "url": URL}, 'did you mean "feed"'),
        ({"type": "feed"}, "needs url"),
        ({"type": "lever"}, "needs board"),
        ({"type": "lever", "board": "https://jobs.lever.co/a"}, "bare name"),
        ({"type": "recruitee", "board": "other.example?"}, "bare name"),
        ({"type": "remotive", "board": "a"}, "has no boards"),
        ({"type": "feed", "url": "ftp://hush@acme.example"}, "url must be"),
        ({"type": "feed", "url": "http://acme.example:hush"}, "url must be"),
        ({"type": "feed", "url": URL, "name": "a:b"}, "letters, digits"),
        ({"type": "feed", "url": URL, "name": "manual"}, "submitted jobs"),
        ({"type": "remotive", "lists_all": True}, "only for feed and json"),
        ({"type": "feed", "url": URL, "title_pattern": "("}, "not a regular expression"),
        ({"type": "feed", "url": URL, "title_pattern": "(?P<firm>.*)"}, "groups named"),
        ({"type": "feed", "url": URL, "every": Duration(0)}, "at least"),
        ({"type": "feed", "url": URL, "headers": {"Token": "hush\n"}}, "one line"),
    ],
)
def test_mistakes_are_named_without_their_secrets(settings, message):
    with pytest.raises(ValueError, match=message) as caught:
        Source(**{"name": "acme"} | settings)
    assert "hush" not in str(caught.value)


def test_a_bad_expression_names_its_key():
    with pytest.raises(ValueError, match="title is not a JMESPath"):
        Fields(title="job title")


def test_defaults_come_from_the_service():
    ashby = Source(name="a", type="ashby", board="Acme Ltd")
    assert "/job-board/Acme%20Ltd?" in ashby.address and ashby.service.lists_all
    assert Source(name="a", type="remotive").interval == 6 * 3600
    own = Source(name="a", type="feed", url=URL, every=Duration(2), lists_all=True)
    assert (own.address, own.interval, own.service.lists_all) == (URL, 2, True)
