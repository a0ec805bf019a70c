"""The services that jobwire posts to, on loopback, built from their documentation."""

from tests.support.fake_channels.bluesky import FakeBluesky
from tests.support.fake_channels.chats import FakeDiscord, FakeSlack, FakeTelegram
from tests.support.fake_channels.mastodon import FakeMastodon
from tests.support.fake_channels.webhook import FakeWebhook
from tests.support.fake_channels.x import FakeX

FAKES = [FakeX, FakeBluesky, FakeMastodon, FakeDiscord, FakeSlack, FakeTelegram, FakeWebhook]
