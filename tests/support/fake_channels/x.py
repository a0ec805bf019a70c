import base64
import hmac
import html
import re
import time
from datetime import datetime
from urllib.parse import quote, unquote

from tests.support.fake_channels.base import FakeService
from tests.support.servers import Reply

_LINK = re.compile(r"https?://\S+")


def problem(status, detail, type="about:blank", headers=None):
    body = {"title": "Problem", "detail": detail, "type": type, "status": status}
    return Reply(body, status, headers or {})


class FakeX(FakeService):
    type = "x"
    refuses_duplicates = True  # the real check is not dependable
    read_only = False
    page_size = 100

    def credentials(self):
        names = ("api_key", "api_secret", "access_token", "access_secret")
        return {name: f"x-{name}-c0ffee" for name in names} | {"api_url": self.url}

    def rate_limited(self):
        reset = time.time() + self.retry_after
        headers = {"x-rate-limit-remaining": 0, "x-rate-limit-reset": int(reset)}
        return problem(429, "Too Many Requests", headers=headers)

    def serve(self, request):
        if self.revoked or not self._is_signed(request):
            return problem(401, "Unauthorized")
        match request.method, request.path.split("/")[1:]:
            case "POST", ["2", "tweets"]:
                return self._tweet(request.json())
            case "DELETE", ["2", "tweets", id]:
                return {"data": {"deleted": self.remove(id)}}
            case "GET", ["2", "users", "me"]:
                level = {"x-access-level": "read" if self.read_only else "read-write"}
                return Reply({"data": {"id": "42", "name": "Jobs", "username": "jobs"}}, 200, level)
            case "GET", ["2", "users", "42", "tweets"]:
                return self._timeline(request.query)

    def _tweet(self, body):
        text = body["text"]
        if self.read_only:
            return problem(403, "Forbidden", "https://api.x.com/2/problems/oauth1-permissions")
        if self.refuses_duplicates and text in self.texts:
            return problem(403, "You are not allowed to create a Tweet with duplicate content.")
        light = r"[\0-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]"
        counted = _LINK.sub("x" * 23, text)
        if 2 * len(counted) - len(re.findall(light, counted)) > 280:
            return problem(403, "You are not permitted to perform this action.")
        return Reply({"data": {"id": self.add(text, body).id, "text": text}}, 201)

    def _timeline(self, query):
        since = datetime.fromisoformat(query["start_time"]).timestamp()
        posts = [post for post in reversed(self.posts) if post.at >= since]
        posts = [post for post in posts if int(post.id) < int(query.get("pagination_token", 1e18))]
        page = posts[: min(self.page_size, int(query["max_results"]))]
        meta = {"result_count": len(page)}
        if len(posts) > len(page):
            meta["next_token"] = page[-1].id
        entities = "entities" in query.get("tweet.fields", "")
        return {"meta": meta} | ({"data": [_tweet(p, entities) for p in page]} if page else {})

    def _is_signed(self, request):
        """OAuth 1.0a, with HMAC-SHA1."""
        header = re.findall(r'(\w+)="([^"]*)"', request.headers.get("Authorization", ""))
        fields = {name: unquote(value) for name, value in header} | request.query
        signature, keys = fields.pop("oauth_signature", ""), self.credentials()
        pairs = "&".join(f"{name}={quote(fields[name], safe='')}" for name in sorted(fields))
        parts = (request.method, self.url + request.path, pairs)
        signed = "&".join(quote(part, safe="") for part in parts)
        secret = f"{keys['api_secret']}&{keys['access_secret']}"
        expected = base64.b64encode(hmac.digest(secret.encode(), signed.encode(), "sha1")).decode()
        named = fields.get("oauth_consumer_key"), fields.get("oauth_token")
        return signature == expected and named == (keys["api_key"], keys["access_token"])


def _tweet(post, entities):
    urls = []

    def shorten(link):
        urls.append({"url": f"https://t.co/{post.id}x{len(urls)}", "expanded_url": link[0]})
        return urls[-1]["url"]

    tweet = {"id": post.id, "text": html.escape(_LINK.sub(shorten, post.text), quote=False)}
    return tweet | ({"entities": {"urls": urls}} if entities and urls else {})
