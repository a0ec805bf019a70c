"""A Discord webhook."""

from typing import Any

import httpx

from publisher.channels.answer import Answer, exhausted_for, seconds
from publisher.channels.http import HttpChannel
from publisher.delivery import Delivery, Post
from publisher.outcomes import Blocked, Failure, Rejected, Sent
from publisher.settings import DiscordSettings
from publisher.text.disarm import break_all, escape_markdown
from publisher.text.length import utf16_length

_UNKNOWN_MESSAGE = 10008
_BLOCKING = (10003, 10015, 50027, 220001, 40333)
_REJECTING = (50035, 50006, 200000, 240000)


class Discord(HttpChannel[DiscordSettings]):
    def disarm(self, text: str) -> str:
        return escape_markdown(break_all(text))

    def fits(self, text: str) -> bool:
        return utf16_length(text) <= 2000

    def body(self, text: str, delivery: Delivery) -> dict[str, Any]:
        return {"content": text, "allowed_mentions": {"parse": []}}

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        # Without `wait`, Discord answers before it has saved the message.
        url = httpx.URL(self.settings.url).copy_set_param("wait", "true")
        answer = await self.request("POST", url, json=post.body)
        if not answer.ok:
            raise _failure(answer)
        wait = exhausted_for(answer.headers, "x-ratelimit", reset="reset-after")
        return Sent(answer.require("id"), wait)

    async def delete(self, delivery: Delivery) -> None:
        url = httpx.URL(self.settings.url)
        path = f"{url.path.rstrip('/')}/messages/{delivery.remote_id}"
        answer = await self.request("DELETE", url.copy_with(path=path))
        if not answer.ok and answer.get("code") != _UNKNOWN_MESSAGE:
            raise _failure(answer)

    async def check(self) -> None:
        answer = await self.request("GET", self.settings.url)
        if not answer.ok:
            raise _failure(answer)


def _failure(answer: Answer) -> Failure:
    if answer.get("code") in _BLOCKING:
        return Blocked(answer.reason)
    if answer.get("code") in _REJECTING:
        return Rejected(answer.reason)
    return answer.failure(seconds(answer.get("retry_after")))
