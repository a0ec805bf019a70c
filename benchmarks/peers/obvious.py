"""The obvious design, with feedparser and round trips for each job: obvious.py URLS REDIS_URL"""

import calendar
import json
import sys
from pathlib import Path

import feedparser
import redis

store = redis.from_url(sys.argv[2])
for url in Path(sys.argv[1]).read_text().split():
    feed = feedparser.parse(url, etag=(store.hget("etags", url) or b"").decode())
    for entry in feed.entries:
        key = f"job:{entry.id}"
        if not store.exists(key):
            store.rpush("jobs:new", key)
            store.set(key, json.dumps({name: entry[name] for name in ("title", "link", "summary")}))
            store.zadd("jobs", {key: calendar.timegm(entry.published_parsed)})
    store.hset("etags", url, feed.get("etag", ""))
