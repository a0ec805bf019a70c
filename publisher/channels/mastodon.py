"""Mastodon. Its idempotency key lasts an hour and not every server honours it, so we also look."""

import html
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

import regex

from publisher.channels.answer import Answer, exhausted_for, seconds
from publisher.channels.http import HttpChannel
from publisher.delivery import Delivery, Post
from publisher.outcomes import Blocked, Failure, Rejected, Sent
from publisher.settings import MastodonSettings
from publisher.text.compare import CLOCK_SKEW, same_post
from publisher.text.disarm import break_explicit
from publisher.text.length import mastodon_length
from sources.durations import HOUR, MINUTE
from sources.formats.markup import without_tags

_KEY_LASTS = 50 * MINUTE
_PAGE = 40
_MOST_PAGES = 25
_ANCHOR = regex.compile(r'<a\s[^>]*?href="([^"]*)"[^>]*>(?![#@]).*?</a>')


class Mastodon(HttpChannel[MastodonSettings]):
    _limit = 500
    _per_link = 23
    _ask_again_at = 0.0

    async def prepare(self) -> None:
        if time.time() < self._ask_again_at:
            return
        self._ask_again_at = time.time() + MINUTE
        with suppress(Failure, TypeError, ValueError):
            answer = await self._api("GET", "v2/instance")
            limits = ("configuration", "statuses")
            self._limit = int(answer.get(*limits, "max_characters"))
            self._ask_again_at = time.time() + HOUR
            self._per_link = int(answer.get(*limits, "characters_reserved_per_url"))

    def disarm(self, text: str) -> str:
        return break_explicit(text)

    def fits(self, text: str) -> bool:
        return mastodon_length(text, self._per_link) <= self._limit

    def body(self, text: str, delivery: Delivery) -> dict[str, Any]:
        body: dict[str, Any] = {"status": text, "visibility": self.settings.visibility}
        if "@" not in self.settings.template:
            body["allowed_mentions"] = []  # the server then refuses a post that mentions anyone
        return body

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        answer = await self._api("POST", "v1/statuses", delivery.key, json=post.body)
        return Sent(_good(answer).require("id"), exhausted_for(answer.headers, "x-ratelimit"))

    async def find(self, delivery: Delivery) -> Sent | None:
        assert delivery.post and delivery.doubted_at
        try:
            return await self._search(delivery.post.text, delivery.doubted_at - CLOCK_SKEW)
        except (Blocked, Rejected):
            # A token that may not read, or a timeline with no end, leaves the key to rely on.
            if time.time() < delivery.doubted_at + _KEY_LASTS:
                return None
            raise

    async def delete(self, delivery: Delivery) -> None:
        answer = await self._api("DELETE", f"v1/statuses/{delivery.remote_id}")
        if answer.status != 404:
            _good(answer)

    async def check(self) -> None:
        answer = await self._api("GET", "v1/accounts/verify_credentials")
        if answer.status == 403 and "scope" in answer.text:
            raise Blocked("give the token the scopes read:accounts and read:statuses as well")
        _good(answer).require("id")

    async def _search(self, text: str, since: float) -> Sent | None:
        account = _good(await self._api("GET", "v1/accounts/verify_credentials")).require("id")
        params = {"limit": str(_PAGE)}
        for _ in range(_MOST_PAGES):
            answer = await self._api("GET", f"v1/accounts/{account}/statuses", params=params)
            statuses = _good(answer).json
            recent = [status for status in statuses if not _is_before(status, since)]
            for status in recent:
                if same_post(text, _as_written(status["content"])):
                    return Sent(str(status["id"]))
            if len(recent) < _PAGE:
                return None
            params["max_id"] = statuses[-1]["id"]
        raise Rejected("the timeline is too long to search")

    async def _api(self, method: str, path: str, key: str = "", **options: Any) -> Answer:
        headers = {"Authorization": f"Bearer {self.settings.access_token}"}
        if key:
            headers["Idempotency-Key"] = key
        url = f"{self.settings.api_url.rstrip('/')}/api/{path}"
        return await self.request(method, url, headers=headers, **options)


def _good(answer: Answer) -> Answer:
    if not answer.ok:
        raise answer.failure(seconds(answer.headers.get("x-ratelimit-reset")))
    return answer


def _is_before(status: dict[str, Any], moment: float) -> bool:
    created_at = status.get("created_at")
    return created_at is not None and datetime.fromisoformat(created_at).timestamp() < moment


def _as_written(content: str) -> str:
    return html.unescape(without_tags(_ANCHOR.sub(r"\1", content)))
