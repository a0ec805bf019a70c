import html
import re
import time
from datetime import UTC, datetime

import regex

from tests.support.fake_channels.base import FakeService
from tests.support.servers import Reply

_LINK = re.compile(r"(https?://)(\S{1,30})(\S*)")
_ANCHOR = (
    r'<a href="\g<0>" rel="nofollow"><span class="invisible">\1</span>'
    r'<span class="ellipsis">\2</span><span class="invisible">\3</span></a>'
)
_HASHTAG = r'<a href="https://social.example/tags/\1" class="mention hashtag">#<span>\1</span></a>'


class FakeMastodon(FakeService):
    type = "mastodon"
    limit = 500
    honours_keys = True
    may_read = True

    def credentials(self):
        return {"api_url": self.url, "access_token": "mastodon-token-c0ffee"}

    def rate_limited(self):
        reset = _iso(time.time() + self.retry_after)
        headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}
        return Reply({"error": "Too many requests"}, 429, headers)

    def serve(self, request):
        if request.path == "/api/v2/instance":
            limits = {"max_characters": self.limit, "characters_reserved_per_url": 23}
            return {"configuration": {"statuses": limits}}
        if self.revoked or request.headers["Authorization"] != "Bearer mastodon-token-c0ffee":
            return Reply({"error": "The access token is invalid"}, 401)
        if request.method == "GET" and not self.may_read:
            return Reply({"error": "This action is outside the authorized scopes"}, 403)
        match request.method, request.path.split("/")[3:]:
            case "POST", ["statuses"]:
                return self._post(request.json(), request.headers.get("Idempotency-Key"))
            case "DELETE", ["statuses", id]:
                return {"id": id} if self.remove(id) else Reply({"error": "Record not found"}, 404)
            case "GET", ["accounts", "verify_credentials"]:
                return {"id": "7", "username": "jobs"}
            case "GET", ["accounts", "7", "statuses"]:
                below = int(request.query.get("max_id", 1e18))
                older = [post for post in reversed(self.posts) if int(post.id) < below]
                page = older[: min(40, int(request.query.get("limit", 20)))]
                return Reply([_status(post) for post in page])

    def _post(self, body, key):
        text = body["status"]
        if self.honours_keys and (first := [post for post in self.posts if post.key == key]):
            return _status(first[0])
        if len(regex.findall(r"\X", _LINK.sub("x" * 23, text))) > self.limit:
            return Reply({"error": "Validation failed: Text character limit exceeded"}, 422)
        if "allowed_mentions" in body and re.search(r"(?<![\w/])@\w", text):
            return Reply({"error": "Post would be sent to unexpected accounts"}, 422)
        return _status(self.add(text, body, key))


def _status(post):
    content = re.sub(r"(?<= )#(\w+)", _HASHTAG, _LINK.sub(_ANCHOR, html.escape(post.text)))
    return {"id": post.id, "created_at": _iso(post.at), "content": f"<p>{content}</p>"}


def _iso(moment):
    return datetime.fromtimestamp(moment, UTC).isoformat().replace("+00:00", "Z")
