import base64
import hmac
import time

from tests.support.fake_channels.base import FakeService
from tests.support.servers import Reply

_KEY = b"a secret of thirty-two bytes....."


class FakeWebhook(FakeService):
    """A receiver that checks signatures and drops repeats. `events` has the repeats too."""

    type = "webhook"

    def __init__(self):
        super().__init__()
        self.events = []

    def credentials(self):
        secret = f"whsec_{base64.b64encode(_KEY).decode()}"
        return {"url": f"{self.url}/hook/webhook-token-c0ffee", "secret": secret}

    def rate_limited(self):
        return Reply("slow down", 429, {"Retry-After": round(self.retry_after)})

    def serve(self, request):
        if self.revoked:
            return Reply(b"", 410)
        if request.method != "POST":
            return Reply(b"", 405)
        id, at = request.headers["webhook-id"], request.headers["webhook-timestamp"]
        digest = hmac.digest(_KEY, f"{id}.{at}.".encode() + request.body, "sha256")
        signed = request.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
        if not signed or abs(int(at) - time.time()) > 300:
            return Reply("bad signature", 401)
        event = request.json()
        if event["type"] == "job.retracted":
            self.remove(event["data"]["retracts"])
        elif all(id != seen for seen, _ in self.events):
            self.add(event["data"]["text"], event, id)
        self.events.append((id, event))
        return Reply(b"", 204)
