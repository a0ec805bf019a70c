import re
import time

import regex

from tests.support.fake_channels.base import FakeService
from tests.support.servers import Reply

_DID = "did:plc:jobs"


def _error(status, name, message="", headers=None):
    return Reply({"error": name, "message": message or name}, status, headers or {})


class FakeBluesky(FakeService):
    type = "bluesky"

    def __init__(self):
        super().__init__()
        self.logins = self.refreshes = 0
        self.access_tokens, self.refresh_tokens = set(), set()

    def credentials(self):
        return {"handle": "jobs.example", "app_password": "abcd-efgh-ijkl", "api_url": self.url}

    def is_post(self, request):
        return request.path.endswith("putRecord")

    def rate_limited(self):
        headers = {"RateLimit-Remaining": 0, "RateLimit-Reset": int(time.time() + self.retry_after)}
        return _error(429, "RateLimitExceeded", headers=headers)

    def serve(self, request):
        method = request.path.removeprefix("/xrpc/com.atproto.")
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.revoked:
            return _error(401, "AuthenticationRequired", "Invalid identifier or password")
        if method == "server.createSession":
            if request.json() != {"identifier": "jobs.example", "password": "abcd-efgh-ijkl"}:
                return _error(401, "AuthenticationRequired", "Invalid identifier or password")
            self.logins += 1
            return self._session()
        if method == "server.refreshSession":
            if token not in self.refresh_tokens:
                return _error(400, "ExpiredToken")
            self.refreshes += 1
            self.refresh_tokens.remove(token)
            return self._session()
        if token not in self.access_tokens:
            return _error(400, "ExpiredToken")
        body = request.query or request.json()
        if (body["repo"], body["collection"]) != (_DID, "app.bsky.feed.post"):
            return _error(400, "InvalidRequest")
        stored = next((post for post in self.posts if post.key == body["rkey"]), None)
        written = {"uri": f"at://{_DID}/app.bsky.feed.post/{body['rkey']}", "cid": "bafy"}
        match method:
            case "repo.putRecord" if stored:
                return written if stored.body == body["record"] else _error(400, "InvalidSwap")
            case "repo.putRecord":
                return self._put(body) or written | {"commit": {}}
            case "repo.getRecord":
                return written | {"value": stored.body} if stored else _error(400, "RecordNotFound")
            case "repo.deleteRecord":
                self.remove(body["rkey"])
                return {"commit": {}}

    def _put(self, body):
        text = body["record"]["text"]
        if not re.fullmatch(r"[2-7a-j][2-7a-z]{12}", body["rkey"]):
            return _error(400, "InvalidRequest", "Invalid TID")
        if len(regex.findall(r"\X", text)) > 300 or len(text.encode()) > 3000:
            return _error(400, "InvalidRequest", "Record/text must not be longer than 300")
        self.add(text, body["record"], body["rkey"])
        return None

    def _session(self):
        number = next(self._ids)
        self.access_tokens.add(access := f"access-jwt-{number}")
        self.refresh_tokens.add(refresh := f"refresh-jwt-{number}")
        return {"did": _DID, "accessJwt": access, "refreshJwt": refresh}
