"""A Slack incoming webhook. It names no message, so none can be found or deleted."""

import html
from typing import Any

from publisher.channels.http import HttpChannel
from publisher.delivery import Delivery, Post
from publisher.outcomes import Blocked, Sent, Unknown
from publisher.settings import SlackSettings
from publisher.text.length import utf16_length

_BLOCKING = {
    "action_prohibited",
    "channel_is_archived",
    "channel_not_found",
    "invalid_token",
    "no_active_hooks",
    "no_service",
    "no_service_id",
    "no_team",
    "posting_to_general_channel_denied",
    "team_disabled",
}


class Slack(HttpChannel[SlackSettings]):
    def fits(self, text: str) -> bool:
        return utf16_length(_escape(text)) <= 3000

    def body(self, text: str, delivery: Delivery) -> dict[str, Any]:
        # Slack has no escape for * _ and ~, so only the link goes where markup is read.
        link = self.link(delivery.job.url) if delivery.job else ""
        linked = bool(link) and link in text
        words = text.replace(f" {link}", "").replace(link, "").strip() if linked else text
        parts: list[dict[str, Any]] = []
        if words:
            parts.append({"type": "plain_text", "text": _escape(words), "emoji": False})
        if linked:
            parts.append({"type": "mrkdwn", "text": f"<{_escape(link)}>", "verbatim": True})
        blocks = [{"type": "section", "text": part} for part in parts]
        return {"text": _escape(text), "mrkdwn": False, "blocks": blocks}

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        answer = await self.request("POST", self.settings.url, json=post.body)
        if answer.text.strip() in _BLOCKING:
            raise Blocked(answer.reason)
        if not answer.ok:
            raise answer.failure()
        if answer.text.strip() != "ok":
            raise Unknown(f"unreadable answer: {answer.reason}")
        return Sent()

    async def check(self) -> None:
        # Slack has no call for this. A request with no message can't post one.
        answer = await self.request("GET", self.settings.url)
        if answer.text.strip() in _BLOCKING:
            raise Blocked(answer.reason)


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
