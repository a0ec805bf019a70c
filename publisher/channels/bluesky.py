"""Bluesky. A post has a key that we choose, so writing it twice leaves one."""

import secrets
import time
from datetime import UTC, datetime
from typing import Any

import regex

from publisher.channels.answer import Answer, exhausted_for, seconds
from publisher.channels.http import HttpChannel
from publisher.delivery import Delivery, Post
from publisher.outcomes import Blocked, Failure, Retry, Rewrite, Sent, Unknown
from publisher.settings import BlueskySettings
from publisher.text.compose import hashtags
from publisher.text.length import LINK, graphemes

_COLLECTION = "app.bsky.feed.post"
_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_STALE_TOKEN = ("ExpiredToken", "InvalidToken")
_ACCOUNT_TROUBLE = ("AccountTakedown", "AccountDeactivated", "AuthFactorTokenRequired")
_LONGEST_LINK = 100  # a longer one is shown by its beginning


class Bluesky(HttpChannel[BlueskySettings]):
    drops_repeats = True

    def disarm(self, text: str) -> str:
        return text  # only a facet makes a link, tag or mention

    def link(self, url: str) -> str:
        return url if len(url) <= _LONGEST_LINK else f"{url[:40]}…"

    def fits(self, text: str) -> bool:
        return len(graphemes(text)) <= 300 and len(text.encode()) <= 3000

    def body(self, text: str, delivery: Delivery) -> dict[str, Any]:
        now = time.time()
        created_at = datetime.fromtimestamp(now, UTC).isoformat(timespec="milliseconds")
        record: dict[str, Any] = {
            "$type": _COLLECTION,
            "text": text,
            "createdAt": created_at.replace("+00:00", "Z"),
        }
        if job := delivery.job:
            template = self.settings.template
            links = {url: url for url in LINK.findall(template)} | {self.link(job.url): job.url}
            tags = hashtags(job, self.settings.hashtags) + regex.findall(r"#\p{L}\w*", template)
            record["facets"] = _facets(text, links, tags)
        return {"rkey": _tid(now), "record": record}

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        body = post.body | {"swapRecord": None}
        answer = await self._on_record("POST", "putRecord", body)
        if answer.ok:
            answer.require("uri")
        elif "slur" in answer.text and "key" in answer.text:
            raise Rewrite("its random record key happens to spell a slur")
        elif answer.get("error") != "InvalidSwap":
            raise _failure(answer)
        return Sent(post.body["rkey"], exhausted_for(answer.headers, "ratelimit"))

    async def find(self, delivery: Delivery) -> Sent | None:
        assert delivery.post
        rkey = delivery.post.body["rkey"]
        answer = await self._on_record("GET", "getRecord", {"rkey": rkey})
        if answer.get("error") == "RecordNotFound":
            return None
        if not answer.ok:
            raise _failure(answer)
        answer.require("uri")
        return Sent(rkey)

    async def delete(self, delivery: Delivery) -> None:
        answer = await self._on_record("POST", "deleteRecord", {"rkey": delivery.remote_id})
        if not answer.ok:
            raise _failure(answer)

    async def check(self) -> None:
        await self._renew(await self.login.load())

    async def _on_record(self, method: str, name: str, fields: dict[str, Any]) -> Answer:
        async def call(session: dict[str, str]) -> Answer:
            arguments = {"repo": session["did"], "collection": _COLLECTION, **fields}
            options = {"params" if method == "GET" else "json": arguments}
            return await self._xrpc(method, f"repo.{name}", session["access"], **options)

        session = await self.login.load() or await self._renew({})
        answer = await call(session)
        if answer.get("error") in (*_STALE_TOKEN, "AuthenticationRequired"):
            answer = await call(await self._renew(session))
        return answer

    async def _renew(self, session: dict[str, str]) -> dict[str, str]:
        """Refresh the session, or failing that log in: logins are rationed."""
        try:
            answer = None
            if session:
                answer = await self._xrpc("POST", "server.refreshSession", session["refresh"])
            if not answer or answer.status in (400, 401):
                handle, password = self.settings.handle.lstrip("@"), self.settings.app_password
                login = {"identifier": handle, "password": password}
                answer = await self._xrpc("POST", "server.createSession", json=login)
            if not answer.ok:
                raise Blocked(answer.reason) if answer.status == 400 else _failure(answer)
            return await self.login.save(
                did=answer.require("did"),
                access=answer.require("accessJwt"),
                refresh=answer.require("refreshJwt"),
            )
        except Unknown as failure:
            raise Retry(f"can't log in: {failure}") from None

    async def _xrpc(self, method: str, name: str, token: str = "", **options: Any) -> Answer:
        url = f"{self.settings.api_url.rstrip('/')}/xrpc/com.atproto.{name}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return await self.request(method, url, headers=headers, **options)


def _failure(answer: Answer) -> Failure:
    if answer.get("error") in (*_ACCOUNT_TROUBLE, *_STALE_TOKEN):
        return Blocked(answer.reason)
    return answer.failure(seconds(answer.headers.get("ratelimit-reset")))


def _tid(now: float) -> str:
    """A record key: 53 bits of microseconds and a 10-bit clock id."""
    number = int(now * 1_000_000) << 10 | secrets.randbits(10)
    return "".join(_TID_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))


def _facets(text: str, links: dict[str, str], tags: list[str]) -> list[dict[str, Any]]:
    """Marks our own links (by the text shown for each) and hashtags, and nothing of the feed's."""
    features = {shown: ("link", {"uri": url}) for shown, url in links.items()}
    features |= {tag: ("tag", {"tag": tag[1:]}) for tag in tags}
    # ASCII only, since Japanese and Chinese put no space around a link.
    pattern = regex.compile(r"(?a)(?<![\w/])\L<shown>(?!\w)", shown=list(features))
    last = {match[0]: match for match in pattern.finditer(text)}
    return [
        {
            "index": {
                "byteStart": len(text[: match.start()].encode()),
                "byteEnd": len(text[: match.end()].encode()),
            },
            "features": [{"$type": f"app.bsky.richtext.facet#{kind}", **fields}],
        }
        for shown, match in last.items()
        for kind, fields in [features[shown]]
    ]
