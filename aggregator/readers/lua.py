"""The readers' scripts, each joined to the shared files that it needs."""

from pathlib import Path

from aggregator.readers.keys import ReaderKey
from aggregator.store.script import Script

# A reader's list is a cache of the timeline's newest part. Older pages merge the topics' lists.
HOME_LENGTH = 300


def _script(*names: str) -> Script:
    folder = Path(__file__).parent / "scripts"
    return Script(*(folder / f"{name}.lua" for name in names), keys=[ReaderKey])


COUNT = _script("count")
MEMBERS = _script("members")
SIGN_UP = _script("sign_up")
LOG_IN = _script("users", "log_in")
LOG_OUT = _script("users", "log_out")
IDENTIFY = _script("users", "identify")
LOCK_OUT = _script("users", "lock_out")
SET_FEED = _script("users", "set_feed")
ERASE = _script("users", "items", "publish", "erase")
FOLLOW = _script("users", "items", "follow")
UNFOLLOW = _script("items", "publish", "unfollow")
POST = _script("users", "items", "publish", "post")
DELETE_POST = _script("items", "publish", "delete_post")
FILE_JOBS = _script("items", "publish", "file_jobs")
FAN_OUT = _script("items", "publish", "fan_out")
READ = _script("users", "items", "read")
RELIST_POSTS = _script("items", "relist_posts")
REFILL = _script("items", "refill")
