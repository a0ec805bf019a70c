"""Signed webhooks, as in the Standard Webhooks specification. The receiver drops repeats by id."""

import base64
import hmac
import time
from datetime import UTC, datetime
from typing import Any

import msgspec

from publisher.channels.answer import seconds
from publisher.channels.http import HttpChannel
from publisher.delivery import Delivery, Post
from publisher.outcomes import RateLimited, Sent
from publisher.settings import WebhookSettings


class Webhook(HttpChannel[WebhookSettings]):
    drops_repeats = True

    def disarm(self, text: str) -> str:
        return text

    def link(self, url: str) -> str:
        return url

    def body(self, text: str, delivery: Delivery) -> dict[str, Any]:
        return _event("job.announced" if delivery.job else "notice", delivery, text=text)

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        id = f"msg_{delivery.key}"
        await self._deliver(id, post.body)
        return Sent(id)

    async def delete(self, delivery: Delivery) -> None:
        event = _event("job.retracted", delivery, retracts=delivery.remote_id)
        await self._deliver(f"{delivery.remote_id}_retracted", event)

    async def check(self) -> None:
        answer = await self.request("HEAD", self.settings.url)
        if answer.status == 410:
            raise answer.failure()

    async def _deliver(self, id: str, event: dict[str, Any]) -> None:
        body, now = msgspec.json.encode(event), int(time.time())
        headers = {
            "Content-Type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(now),
        }
        if key := self.settings.signing_key:
            signature = hmac.digest(key, f"{id}.{now}.".encode() + body, "sha256")
            headers["webhook-signature"] = f"v1,{base64.b64encode(signature).decode()}"
        answer = await self.request("POST", self.settings.url, content=body, headers=headers)
        if answer.status == 503 and (wait := seconds(answer.headers.get("retry-after"))):
            raise RateLimited(wait)
        if not answer.ok:
            raise answer.failure()


def _event(type: str, delivery: Delivery, **extra: str) -> dict[str, Any]:
    job = msgspec.to_builtins(delivery.job) or {}
    job.pop("description", None)  # receivers expect small bodies
    timestamp = datetime.now(UTC).isoformat(timespec="seconds")
    return {"type": type, "timestamp": timestamp, "data": job | extra}
