import pytest

from tests.support.boards import Boards
from tests.support.fake_channels import FakeSlack
from tests.support.program import Program


class Site:
    """One board, one channel, and the real command."""

    def __init__(self, jobwire, boards, slack):
        self.jobwire, self.boards, self.slack = jobwire, boards, slack
        self.use()

    def use(self, every="1h", **store):
        self.jobwire.configure(
            "[web]\nport = 0\n[store]\n"
            + "".join(f'{key} = "{value}"\n' for key, value in store.items())
            + self.boards.toml(every)
            + self.slack.toml(min_gap="0s", check_links=False)
        )

    def add(self, **fields):
        """Returns the new job's title."""
        return self.boards.add(self.boards.names[0], **fields)[1]

    def times_posted(self, title):
        return sum(title in text for text in self.slack.texts)


@pytest.fixture
def site(tmp_path):
    """On a private server, until `use` is given a url."""
    with Boards(1) as boards, FakeSlack() as slack, Program(tmp_path) as jobwire:
        yield Site(jobwire, boards, slack)
