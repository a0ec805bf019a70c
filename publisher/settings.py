"""The `[[channels]]` tables of the config."""

import base64
import hashlib
import re
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, get_args
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from publisher.quiet import QuietHours
from sources.durations import DAY, MINUTE, Duration

DailyCap = Annotated[int, Meta(ge=1, le=1_000_000_000)]
TagCount = Annotated[int, Meta(ge=0, le=10)]
Dollars = Annotated[float, Meta(ge=0, le=1_000_000)]


class Common(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type"):
    secret_keys: ClassVar[tuple[str, ...]] = ()

    name: str
    filter: str = ""  # a query; only jobs that match are posted here
    template: Annotated[str, Meta(max_length=4000)] = ""  # Jinja2, for the text of a post
    hashtags: TagCount = 3  # how many of a job's tags to show
    min_gap: Duration = Duration(0)  # between two posts
    max_per_day: DailyCap | None = None  # in any 24 hours
    max_age: Duration = Duration(3 * DAY)  # how long an announcement may wait
    quiet_hours: str = ""  # such as "22:00-07:00": nothing is posted then
    timezone: str = "UTC"  # of quiet_hours, such as "Europe/Oslo"
    check_links: bool = True  # don't post a job whose link answers 404 or 410
    retract: bool = False  # delete the post when its job closes, where the service can

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", self.name):
            raise ValueError('name may hold only letters, digits, ".", "_" and "-"')
        if self.max_age <= 0:
            raise ValueError('max_age of zero would let nothing be posted; try "3d"')
        for key, secret in self._given_secrets.items():
            if not re.fullmatch(r"[!-~]+", secret):
                raise ValueError(f"{key} is empty or holds a space or odd character; copy it again")
        for key in {"url", "api_url"}.intersection(self.__struct_fields__):
            _check_address(key, getattr(self, key))
        if self.quiet_hours:
            QuietHours.parse(self.quiet_hours, self.timezone)
        # These two are slow to import, and most configs need neither.
        if self.filter:
            from aggregator.query import QueryError, parse

            try:
                parse(self.filter)
            except QueryError as error:
                raise ValueError(f"filter: {error}") from None
        if self.template:
            from publisher.text.template import check_template

            check_template(self.template)

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def price(self) -> float:
        """What one post costs, in dollars."""
        return 0

    @property
    def budget(self) -> float | None:
        return None

    @property
    def secrets(self) -> list[str]:
        """Text that must reach no log, error or status. Of an address, each telling part."""
        values = list(self._given_secrets.values())
        parts = [part for value in values for part in re.split("[/?&=:@]", value) if len(part) > 7]
        paths = [urlsplit(getattr(self, "url", "")).path]
        return values + [path for path in paths if len(path) > 1] + parts

    @property
    def account(self) -> str:
        """A digest that changes with the credentials or the place that is posted to."""
        keys = (*self.secret_keys, "api_url", "handle", "chat_id")
        values = [getattr(self, key, "") for key in keys]
        return hashlib.sha256(repr(values).encode()).hexdigest()[:8]

    @property
    def _given_secrets(self) -> dict[str, str]:
        values = {key: getattr(self, key) for key in self.secret_keys}
        return {key: value for key, value in values.items() if value is not None}


class ConsoleSettings(Common, frozen=True, kw_only=True, tag="console"):
    pass


class XSettings(Common, frozen=True, kw_only=True, tag="x"):
    secret_keys = ("api_key", "api_secret", "access_token", "access_secret")

    api_key: str
    api_secret: str
    access_token: str
    access_secret: str
    api_url: str = "https://api.x.com"
    min_gap: Duration = Duration(10 * MINUTE)
    max_per_day: DailyCap | None = 10
    links: bool = True  # false leaves the link out, which makes a post much cheaper
    monthly_budget: Dollars | None = None  # for posts, per calendar month in UTC
    post_price: Dollars = 0.015
    link_price: Dollars = 0.20  # of a post with a link

    @property
    def price(self) -> float:
        template_links = re.search(r"\w\.[a-zA-Z]{2}", self.template)
        return self.link_price if self.links or template_links else self.post_price

    @property
    def budget(self) -> float | None:
        return self.monthly_budget


class BlueskySettings(Common, frozen=True, kw_only=True, tag="bluesky"):
    secret_keys = ("app_password",)

    handle: str
    app_password: str
    api_url: str = "https://bsky.social"
    min_gap: Duration = Duration(10)
    max_per_day: DailyCap | None = 100


class MastodonSettings(Common, frozen=True, kw_only=True, tag="mastodon"):
    secret_keys = ("access_token",)

    api_url: str
    access_token: str  # with the scopes write:statuses, read:statuses and read:accounts
    visibility: Literal["public", "unlisted", "private"] = "public"
    min_gap: Duration = Duration(10)
    max_per_day: DailyCap | None = 100


class TelegramSettings(Common, frozen=True, kw_only=True, tag="telegram"):
    secret_keys = ("token",)

    token: str
    chat_id: int | str  # a number or "@channel"
    thread_id: int | None = None  # a topic in a forum group
    api_url: str = "https://api.telegram.org"
    min_gap: Duration = Duration(3)  # Telegram allows a group 20 posts a minute


class DiscordSettings(Common, frozen=True, kw_only=True, tag="discord"):
    secret_keys = ("url",)

    url: str
    hashtags: TagCount = 0


class SlackSettings(Common, frozen=True, kw_only=True, tag="slack"):
    secret_keys = ("url",)

    url: str
    hashtags: TagCount = 0
    min_gap: Duration = Duration(1)  # Slack's own rate


class WebhookSettings(Common, frozen=True, kw_only=True, tag="webhook"):
    secret_keys = ("url", "secret")

    url: str
    secret: str | None = None  # "whsec_" and base64; without one, requests are not signed

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.secret and not self.signing_key:
            raise ValueError(
                'secret must be "whsec_" and base64; `openssl rand -base64 32` makes the rest'
            )

    @property
    def signing_key(self) -> bytes:
        encoded = (self.secret or "").removeprefix("whsec_").rstrip("=")
        try:
            return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
        except ValueError:
            return b""


ChannelSettings = (
    ConsoleSettings
    | XSettings
    | BlueskySettings
    | MastodonSettings
    | TelegramSettings
    | DiscordSettings
    | SlackSettings
    | WebhookSettings
)
CHANNEL_TYPES: dict[str, type] = {
    kind.__struct_config__.tag: kind for kind in get_args(ChannelSettings)
}


def or_console(channels: Sequence[ChannelSettings]) -> Sequence[ChannelSettings]:
    return channels or [ConsoleSettings(name="console")]


def _check_address(key: str, address: str) -> None:
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or re.search(r"\s", address):
        raise ValueError(f'{key} must be a whole address that starts with "https://"')
