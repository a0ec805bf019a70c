"""The monthly "Who is hiring?" thread on Hacker News, through Algolia's API."""

from urllib.parse import quote, urlsplit

from sources.adapter import Adapter, Document, Page, Paging
from sources.durations import DAY, HOUR
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.listing import SourceError
from sources.posting import Posting
from sources.service import Service


def page(document: Document) -> Page:
    """A thread, a search for its comments, a saved list of items, or the list of threads."""
    reply = read_json(document.body)
    if reply.has("children"):
        return Page(reply.jobs("children"))
    if isinstance(reply.value, list):
        threads = {item["id"] for item in reply.jobs() if item["type"] == "story"}
        return Page([item for item in reply.jobs() if item["parent"] in threads])
    hits = reply.jobs("hits")
    if any(hit["title"] for hit in hits):
        return Page([], see=_newest_thread(hits, document.url))
    is_last = reply.count("page") + 1 >= reply.count("nbPages")
    return Page(hits, paging=None if is_last else Paging("page", first=0))


def _newest_thread(stories: list[Item], url: str) -> str:
    # "Who wants to be hired?" comes from the same account in the same second.
    threads = [story for story in stories if "who is hiring" in story["title"].lower()]
    if not threads:
        raise SourceError('the list of threads has no "Who is hiring?"')
    newest = max(threads, key=lambda story: story.time("created_at") or 0)
    parts = urlsplit(url)
    path = f"{parts.path.rpartition('/')[0]}/items/{quote(newest['objectID'], safe='')}"
    return parts._replace(path=path, query="").geturl()


def posting(item: Item, document: Document) -> Posting | None:
    from sources.formats.adverts import read_advert

    text = item.first("text", "comment_text")
    is_reply = item["story_id"] and item["parent_id"] and item["parent_id"] != item["story_id"]
    if is_reply or item.flag("dead") or not (advert := read_advert(text)):
        return None
    number = item.first("objectID", "id")
    return Posting(
        id=number,
        title=advert.role or "Open roles",
        url=f"https://news.ycombinator.com/item?id={quote(number)}",
        company=advert.company,
        location=advert.place,
        description=f"<p>{text}",
        published_at=item.time("created_at") or item.time("time"),
        salary_text=advert.pay,
        employment=advert.employment,
    )


ADAPTER = Adapter(
    service=Service(
        every=HOUR,
        label="Hacker News",
        homepage="https://news.ycombinator.com",
        lifetime=30 * DAY,  # a post cannot say that its job is filled
        gap=0.5,
    ),
    address="https://hn.algolia.com/api/v1/search_by_date?tags=story,author_whoishiring",
    page=page,
    posting=posting,
    sites={
        r"hn\.algolia\.com/api/v1/{rest}": "https://hn.algolia.com/api/v1/{rest}",
        r"news\.ycombinator\.com": "",
    },
    telltale='"story_id"',
)
