"""Telegram. Posts are plain text, so nothing in one can fail to parse."""

from typing import Any

from publisher.channels.answer import Answer, seconds
from publisher.channels.http import HttpChannel
from publisher.delivery import Delivery, Post
from publisher.outcomes import Blocked, Failure, Sent
from publisher.settings import TelegramSettings
from publisher.text.length import utf16_length

_CHAT_TROUBLE = ("chat not found", "thread not found", "rights", "CHAT_WRITE", "TOPIC_CLOSED")


class Telegram(HttpChannel[TelegramSettings]):
    def fits(self, text: str) -> bool:
        return utf16_length(text) <= 4096

    def body(self, text: str, delivery: Delivery) -> dict[str, Any]:
        preview = {"url": self.link(delivery.job.url)} if delivery.job else {"is_disabled": True}
        return {"text": text, "link_preview_options": preview}

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        topic = {"message_thread_id": self.settings.thread_id} if self.settings.thread_id else {}
        answer = await self._call("sendMessage", chat_id=self.settings.chat_id, **post.body | topic)
        if not answer.ok:
            raise _failure(answer)
        # Message ids count from 1 in each chat: in another one, this is somebody else's message.
        return Sent(f"{answer.require('result', 'message_id')} {self.settings.chat_id}")

    async def delete(self, delivery: Delivery) -> None:
        message, _, chat = delivery.remote_id.partition(" ")
        chat_id = self.settings.chat_id if chat == str(self.settings.chat_id) else chat
        answer = await self._call("deleteMessage", chat_id=chat_id, message_id=int(message))
        if not answer.ok and "message to delete not found" not in answer.text:
            raise _failure(answer)

    async def check(self) -> None:
        answer = await self._call("getMe")
        if not answer.ok:
            raise _failure(answer)
        answer = await self._call("getChat", chat_id=self.settings.chat_id)
        if answer.status in (400, 403):
            raise _failure(answer)

    async def _call(self, method: str, **fields: Any) -> Answer:
        url = f"{self.settings.api_url.rstrip('/')}/bot{self.settings.token}/{method}"
        return await self.request("POST", url, json=fields)


def _failure(answer: Answer) -> Failure:
    if moved_to := answer.get("parameters", "migrate_to_chat_id"):
        return Blocked(f"the group has a new id; set chat_id = {moved_to}")
    if answer.status == 400 and any(words in answer.text for words in _CHAT_TROUBLE):
        return Blocked(answer.reason)
    return answer.failure(seconds(answer.get("parameters", "retry_after")))
