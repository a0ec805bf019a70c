"""The base of the channels that speak HTTP through httpx."""

import asyncio
import logging
from functools import cache
from typing import Any

import httpx

from publisher.channels.answer import CONNECT_TIMEOUT, READ_TIMEOUT, USER_AGENT, Answer
from publisher.channels.base import Channel, Settings
from publisher.channels.login import Login
from publisher.outcomes import Blocked, Retry, Unknown

# It logs each address in full, and some addresses are secrets.
logging.getLogger("httpx").setLevel(logging.WARNING)

_LARGEST_ANSWER = 4_000_000
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_tls = cache(httpx.create_ssl_context)


class HttpChannel(Channel[Settings]):
    def __init__(self, settings: Settings, login: Login) -> None:
        super().__init__(settings, login)
        self._client = httpx.AsyncClient(
            headers={"User-Agent": USER_AGENT},
            timeout=httpx.Timeout(READ_TIMEOUT, connect=CONNECT_TIMEOUT),
            verify=_tls(),
            # A kept connection that the server has closed would pass for a post in doubt.
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    async def request(self, method: str, url: str | httpx.URL, **options: Any) -> Answer:
        try:
            async with (
                asyncio.timeout(CONNECT_TIMEOUT + READ_TIMEOUT),
                self._client.stream(method, url, **options) as response,
            ):
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_ANSWER:
                        break
        except _NEVER_SENT as error:
            raise Retry(f"can't connect: {str(error) or 'timed out'}") from None
        except httpx.InvalidURL:
            raise Blocked("its address is not valid") from None
        except (httpx.HTTPError, TimeoutError) as error:
            raise Unknown(f"no answer ({type(error).__name__})") from None
        return Answer(response.status_code, response.headers, body.decode(errors="replace"))

    async def aclose(self) -> None:
        await self._client.aclose()
