"""From a pasted address to a source that has been tried."""

from urllib.parse import urlsplit

from msgspec import Struct, structs

from sources import recognise
from sources.adapter import Document
from sources.collect import collect, read_listing, rules_for
from sources.formats.documents import is_web_page
from sources.http import Client, RequestRules, Response
from sources.listing import Listing, SourceError, Validators
from sources.settings import Source

MOST_TRIES = 4  # of the sources that one page points to


class Found(Struct):
    source: Source
    listing: Listing


async def discover(client: Client, url: str) -> Found:
    """Raises SourceError if the address leads to nothing that can be read."""
    if source := recognise.from_address(url):
        return _believable(Found(source, await collect(client, source, Validators())))
    rules = RequestRules(home=url)
    response = await client.get(url, rules)
    document = _document(response)
    is_page = is_web_page(document.body, document.content_type)
    if not is_page and not recognise.from_address(response.url):
        source = recognise.from_reply(document, _lasting_address(url, response))
        return Found(source, await read_listing(client, source, rules, response, Validators()))
    candidates = _candidates(document)
    if not candidates and (careers := recognise.careers_link(document)):
        candidates = await _candidates_at(client, careers, rules)
    failure = SourceError(_nothing_found(document))
    for source in candidates[:MOST_TRIES]:
        try:
            return _believable(await _try(client, source, url))
        except SourceError as error:
            if source is candidates[0]:
                message = f"the page points to a {source.type} source, but {error}"
                failure = SourceError(message, offline=error.offline)
    raise failure


async def _try(client: Client, source: Source, pasted: str) -> Found:
    """Only the pasted address is the operator's, so only its origin may be private."""
    rules = structs.replace(rules_for(source), home=pasted)
    response = await client.get(source.address, rules)
    if source.url:
        source = structs.replace(source, url=_lasting_address(source.url, response))
    return Found(source, await read_listing(client, source, rules, response, Validators()))


def _lasting_address(url: str, response: Response) -> str:
    """Where it has moved for good, or `status` would ask at once for the config to be changed."""
    has_login = "@" in urlsplit(url).netloc
    return url if has_login else response.moved_to or url


async def _candidates_at(client: Client, url: str, rules: RequestRules) -> list[Source]:
    try:
        return _candidates(_document(await client.get(url, rules)))
    except SourceError:
        return []


def _candidates(document: Document) -> list[Source]:
    redirected_to = recognise.from_address(document.url)
    return [redirected_to] if redirected_to else recognise.from_page(document)


def _believable(found: Found) -> Found:
    if found.source.adapter.empty_if_unknown and not found.listing.postings:
        raise SourceError(
            f"it has no jobs, which is also how {found.source.service.label} answers for a"
            " misspelt name; if the name is right, write the source in the config"
        )
    return found


def _document(response: Response) -> Document:
    return Document(response.body, response.url, response.headers.get("content-type", ""))


def _nothing_found(document: Document) -> str:
    if b"gh_jid" in document.body or "gh_jid" in document.url:
        return "the page uses Greenhouse but does not name its board; try a job's application link"
    return "the page has no feed and no hiring system that jobwire knows; try a link to one job"
