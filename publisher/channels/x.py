"""X, through tweepy. It has no idempotency key, so a doubt is settled by reading the timeline."""

import asyncio
import html
import logging
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import requests
import tweepy
from urllib3.exceptions import MaxRetryError

from publisher.channels.answer import CONNECT_TIMEOUT, READ_TIMEOUT, Answer, exhausted_for, seconds
from publisher.channels.base import Channel
from publisher.channels.login import Login
from publisher.delivery import Delivery, Post
from publisher.outcomes import (
    Blocked,
    Failure,
    Rejected,
    Retry,
    Sent,
    Unknown,
    VaguelyRejected,
)
from publisher.settings import XSettings
from publisher.text.compare import CLOCK_SKEW, same_post
from publisher.text.length import x_length

# Their debug logs hold the credentials.
for _library in ("tweepy", "oauthlib", "requests_oauthlib"):
    logging.getLogger(_library).setLevel(logging.WARNING)

_RATE_LIMITS = ("x-rate-limit", "x-user-limit-24hour", "x-app-limit-24hour")
_ACCOUNT_TROUBLE = ("/spend-cap-reached", "/oauth1-permissions", "/client-forbidden")
_SHORT_LINK = re.compile(r"https?://t\.co/[\w-]+", re.ASCII)
_ANY_LINK = re.compile(r"https?://\S+")
_MOST_PAGES = 10


class X(Channel[XSettings]):
    def __init__(self, settings: XSettings, login: Login) -> None:
        super().__init__(settings, login)
        self._client = tweepy.Client(
            consumer_key=settings.api_key,
            consumer_secret=settings.api_secret,
            access_token=settings.access_token,
            access_token_secret=settings.access_secret,
            return_type=requests.Response,
        )
        self._client.session = _Session(settings.api_url)

    def link(self, url: str) -> str:
        return super().link(url) if self.settings.links else ""

    def fits(self, text: str) -> bool:
        return x_length(text) <= 280

    async def send(self, post: Post, delivery: Delivery) -> Sent:
        answer = await self._call(self._client.create_tweet, text=post.text)
        if answer.status == 403 and "duplicate content" in answer.text:
            return await self._original(delivery)
        if not answer.ok:
            raise _failure(answer)
        return Sent(answer.require("data", "id"), exhausted_for(answer.headers, *_RATE_LIMITS))

    async def find(self, delivery: Delivery) -> Sent | None:
        assert delivery.post and delivery.doubted_at
        user = (await self.login.load()).get("user") or (await self._me()).require("data", "id")
        page = None
        for _ in range(_MOST_PAGES):
            answer = await self._call(
                self._client.get_users_tweets,
                id=user,
                start_time=datetime.fromtimestamp(int(delivery.doubted_at - CLOCK_SKEW), UTC),
                max_results=100,
                tweet_fields=["entities"],
                pagination_token=page,
            )
            if not answer.ok:
                raise _failure(answer) if answer.status == 429 else Unknown(answer.reason)
            tweets = answer.get("data")
            if tweets is None and (answer.get("errors") or answer.get("meta") is None):
                raise Unknown(f"unreadable timeline: {answer.reason}")
            for tweet in tweets or []:
                if _is_ours(tweet, delivery.post.text):
                    return Sent(str(tweet["id"]))
            if not (page := answer.get("meta", "next_token")):
                return None
        raise Rejected("the timeline is too long to search")

    async def delete(self, delivery: Delivery) -> None:
        answer = await self._call(self._client.delete_tweet, id=delivery.remote_id)
        if not answer.ok and answer.status != 404:
            raise _failure(answer)

    async def check(self) -> None:
        if (await self._me()).headers.get("x-access-level") == "read":
            raise Blocked("the token is read-only; give the app write access, then make a new one")

    async def aclose(self) -> None:
        self._client.session.close()

    async def _original(self, delivery: Delivery) -> Sent:
        """X has this text already, but doesn't say where. Without its id it can't be deleted."""
        try:
            return (delivery.doubted_at and await self.find(delivery)) or Sent()
        except Failure:
            return Sent()

    async def _me(self) -> Answer:
        answer = await self._call(self._client.get_me)
        if not answer.ok:
            raise _failure(answer)
        await self.login.save(user=answer.require("data", "id"))
        return answer

    async def _call(self, method: Callable[..., requests.Response], **arguments: Any) -> Answer:
        try:
            response = await asyncio.to_thread(method, user_auth=True, **arguments)
        except requests.HTTPError as error:
            response = error.response
        except requests.RequestException as error:
            # urllib3 wraps in MaxRetryError what fails before the request is written, and TLS
            # errors at any point, of which only a bad certificate is sure to come first.
            cause = error.args[0] if error.args else None
            unsure = isinstance(error, requests.exceptions.SSLError) and "CERT" not in str(cause)
            if isinstance(cause, MaxRetryError) and not unsure:
                raise Retry(f"can't connect ({type(cause.reason).__name__})") from None
            raise Unknown(f"no answer ({type(error).__name__})") from None
        return Answer(response.status_code, response.headers, response.text)


class _Session(requests.Session):
    """tweepy has a fixed host and no time-out, and trips over some error bodies and headers."""

    def __init__(self, api_url: str) -> None:
        super().__init__()
        self._api_url = api_url.rstrip("/")

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        url = self._api_url + url.removeprefix("https://api.twitter.com")
        options |= {"timeout": (CONNECT_TIMEOUT, READ_TIMEOUT), "allow_redirects": False}
        try:
            response = super().request(method, url, *args, **options)
        finally:
            self.close()  # a kept connection that X has closed would pass for a post in doubt
        if response.status_code >= 300:
            raise requests.HTTPError(response=response)
        return response


def _failure(answer: Answer) -> Failure:
    if 400 <= answer.status < 500 and "invalid URL" in answer.text:
        return Rejected(answer.reason)
    if answer.status == 403:
        if str(answer.get("type")).endswith(_ACCOUNT_TROUBLE) or "user-suspended" in answer.text:
            return Blocked(answer.reason)
        clear = "maximum of one cashtag" in answer.text
        return Rejected(answer.reason) if clear else VaguelyRejected(answer.reason)
    wait = exhausted_for(answer.headers, *_RATE_LIMITS)
    if not wait and "x-rate-limit-remaining" not in answer.headers:
        wait = seconds(answer.headers.get("x-rate-limit-reset"))
    return answer.failure(wait)


def _is_ours(tweet: dict[str, Any], ours: str) -> bool:
    """X gives text back HTML-escaped, with its links shortened and listed in order."""
    links = (link.get("expanded_url") for link in tweet.get("entities", {}).get("urls", []))
    text = html.unescape(tweet["text"])
    text = _SHORT_LINK.sub(lambda short: next(links, None) or short[0], text)
    if same_post(ours, text):
        return True
    if _SHORT_LINK.search(text) and same_post(_ANY_LINK.sub("", ours), _ANY_LINK.sub("", text)):
        raise Rejected("the timeline has these words, but doesn't say where their link leads")
    return False
