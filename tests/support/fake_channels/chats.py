"""The services with no idempotency key and no way to list what was sent."""

import html

from tests.support.fake_channels.base import FakeService
from tests.support.servers import Reply


class FakeDiscord(FakeService):
    type = "discord"
    path = "/api/webhooks/123/discord-token-c0ffee"

    def credentials(self):
        return {"url": self.url + self.path}

    def rate_limited(self):
        body = {"message": "You are being rate limited.", "retry_after": self.retry_after}
        return Reply(body | {"global": False}, 429, {"Retry-After": round(self.retry_after)})

    def serve(self, request):
        if self.revoked or not request.path.startswith(self.path):
            return Reply({"code": 10015, "message": "Unknown Webhook"}, 404)
        match request.method, request.path.removeprefix(self.path).split("/")[1:]:
            case "GET", []:
                return {"id": "123", "name": "Jobs"}
            case "POST", []:
                body = request.json()
                if not 0 < len(body["content"]) <= 2000:
                    return Reply({"code": 50035, "message": "Invalid Form Body"}, 400)
                post = self.add(body["content"], body)
                return {"id": post.id} if request.query.get("wait") == "true" else Reply(b"", 204)
            case "DELETE", ["messages", id]:
                unknown = Reply({"code": 10008, "message": "Unknown Message"}, 404)
                return Reply(b"", 204) if self.remove(id) else unknown


class FakeSlack(FakeService):
    type = "slack"
    path = "/services/T1/B1/slack-token-c0ffee"

    def credentials(self):
        return {"url": self.url + self.path}

    def rate_limited(self):
        return Reply("rate_limited", 429, {"Retry-After": round(self.retry_after)})

    def serve(self, request):
        if self.revoked or request.path != self.path:
            return Reply("no_service", 404)
        body = request.json() if request.body else {}
        sizes = [len(block["text"]["text"]) for block in body.get("blocks", [])]
        if not body.get("text") or not all(0 < size <= 3000 for size in sizes):
            return Reply("invalid_payload", 400)
        self.add(html.unescape(body["text"]), body)
        return "ok"


class FakeTelegram(FakeService):
    type = "telegram"
    token = "123456:telegram-token-c0ffee"

    def credentials(self):
        return {"token": self.token, "chat_id": "@jobs", "api_url": self.url}

    def is_post(self, request):
        return request.path.endswith("/sendMessage")

    def rate_limited(self):
        return refusal(429, "Too Many Requests", retry_after=round(self.retry_after))

    def serve(self, request):
        bot, method = request.path.split("/")[1:]
        if self.revoked or bot != f"bot{self.token}":
            return refusal(401, "Unauthorized")
        body = request.json()
        if method != "getMe" and body["chat_id"] != "@jobs":
            return refusal(400, "Bad Request: chat not found")
        match method:
            case "getMe" | "getChat":
                return {"ok": True, "result": {"id": 1}}
            case "sendMessage" if len(body["text"].encode("utf-16-le")) > 2 * 4096:
                return refusal(400, "Bad Request: message is too long")
            case "sendMessage":
                return {"ok": True, "result": {"message_id": int(self.add(body["text"], body).id)}}
            case "deleteMessage":
                gone = refusal(400, "Bad Request: message to delete not found")
                return (
                    {"ok": True, "result": True} if self.remove(str(body["message_id"])) else gone
                )


def refusal(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Reply(body | {"parameters": parameters}, status)
