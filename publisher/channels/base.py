"""What a channel is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, TypeVar

from publisher.channels.login import Login
from publisher.delivery import Delivery, Post
from publisher.outcomes import Failure, Rejected, Sent, Unknown
from publisher.settings import Common
from publisher.text.compose import hashtags, job_text, notice_text
from publisher.text.disarm import break_all, one_line, whole_link

Settings = TypeVar("Settings", bound=Common)

_LONGEST_REASON = 300


class Channel(Generic[Settings]):
    """Calls to the service raise a `Failure`. A channel overrides `send` and what else differs."""

    drops_repeats: ClassVar[bool] = False  # sending the same post again is always safe

    def __init__(self, settings: Settings, login: Login) -> None:
        self.settings = settings
        self.login = login

    async def prepare(self) -> None:
        """Learn what `compose` needs to know of the service, as far as it will tell."""

    def disarm(self, text: str) -> str:
        return break_all(text)

    def link(self, url: str) -> str:
        return whole_link(url)

    def fits(self, text: str) -> bool:
        return True

    def body(self, text: str, delivery: Delivery) -> dict[str, Any]:
        return {}

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        raise NotImplementedError

    async def find(self, delivery: Delivery) -> Sent | None:
        """The post of a delivery in doubt, or None if it is safe to send again."""
        raise Rejected("the service has no way to tell")

    async def delete(self, delivery: Delivery) -> None:
        """Delete the post. One that is already gone is no failure."""
        raise Rejected("the service can't delete")

    async def check(self) -> None:
        """Try the credentials, and post nothing."""

    async def aclose(self) -> None:
        pass

    @property
    def finds(self) -> bool:
        return type(self).find is not Channel.find

    @property
    def deletes(self) -> bool:
        return type(self).delete is not Channel.delete

    def compose(self, delivery: Delivery) -> Post:
        if job := delivery.job:
            text = job_text(
                job,
                template=self.settings.template,
                link=self.link(job.url),
                tags=hashtags(job, self.settings.hashtags),
                disarm=self.disarm,
                fits=self.fits,
            )
        else:
            text = notice_text(delivery.notice, self.disarm, self.fits)
        if not text:
            raise Rejected("the template gives no text for this job")
        return Post(text, self.body(text, delivery))

    @contextmanager
    def failures(self) -> Iterator[None]:
        """Turns whatever goes wrong into a `Failure` whose reason is safe to show."""
        try:
            yield
        except Failure as failure:
            failure.args = (self._redacted(str(failure)),)
            raise
        except Exception as error:  # such as an answer of a shape that nobody foresaw
            raise Unknown(self._redacted(f"{type(error).__name__}: {error}")) from None

    def _redacted(self, reason: str) -> str:
        for secret in (*self.settings.secrets, *self.login.values.values()):
            reason = reason.replace(secret, "[secret]") if len(secret) > 3 else reason
        return one_line(reason[:_LONGEST_REASON])
