"""Standard output, one line per post."""

import asyncio

from publisher.channels.base import Channel
from publisher.delivery import Delivery, Post
from publisher.outcomes import Blocked, Sent
from publisher.settings import ConsoleSettings
from publisher.text.disarm import one_line


class Console(Channel[ConsoleSettings]):
    def disarm(self, text: str) -> str:
        return text

    def link(self, url: str) -> str:
        return url

    def compose(self, delivery: Delivery) -> Post:
        return Post(one_line(super().compose(delivery).text))

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        try:
            # In a thread, since a pipe that nobody reads would stop the whole daemon.
            await asyncio.to_thread(print, f"{post.text}\n", end="", flush=True)
        except OSError as error:
            raise Blocked(f"can't write to standard output: {error.strerror}") from None
        return Sent()
