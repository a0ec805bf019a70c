"""The readers' key names. A topic is an author's id, or the id of a company or saved search."""

from enum import StrEnum


class ReaderKey(StrEnum):
    NEXT_USER_ID = "next_user_id"  # counter
    USER = "user:"  # + ID, hash: username, password, auth; feed and banned when set
    USERS = "users"  # hash: username -> id
    USERS_BY_TIME = "users_by_time"  # sorted set: usernames by joining time
    AUTHS = "auths"  # hash: digest of a log-in token -> id
    NAMES = "readers:names"  # hash: username in lower case -> id
    LOGINS = "readers:logins:"  # + ID, sorted set: digests of the newest 10 tokens by time
    FEEDS = "readers:feeds"  # hash: digest of a private feed's token -> id
    LEAVING = "readers:leaving"  # set: ids of deleted accounts that are still being erased
    NO_SIGNUPS = "readers:no_signups"  # string: there while sign-ups are closed
    RATE = "readers:rate:"  # + digest of the action and who does it, expiring counter

    FOLLOWING = "following:"  # + ID, sorted set: ids of the readers followed, by time
    FOLLOWERS = "followers:"  # + ID, sorted set: ids of the followers, by time
    INTERESTS = "readers:interests:"  # + ID, sorted set: companies and searches followed, by time
    AUDIENCE = "readers:audience:"  # + TOPIC, sorted set: followers of a company or search
    TOPICS = "readers:topics"  # hash: id -> a company or search that has followers, as JSON

    NEXT_POST_ID = "next_post_id"  # counter
    POST = "post:"  # + ID, hash: user_id, time, body; job when it is about one
    HOME = "posts:"  # + ID, list: a home timeline's newest 300 post ids and SOURCE:ID@POSITIONs
    TIMELINE = "timeline"  # list: ids of the newest 1,000 posts
    ITEMS = "readers:items:"  # + TOPIC, sorted set: the topic's own ids by position
    NOTES = "readers:notes:"  # + SOURCE:ID, sorted set: ids of the posts about a job by position

    TASKS = "readers:tasks"  # list: fan-outs to do, the one in progress at the head
    SKIPPED = "readers:skipped"  # set: topics with items that were pushed to nobody
    MERGED = "readers:merged"  # sorted set: topics that reads merge, by tasks + 1 if skipped
    FILED = "readers:filed"  # hash: ref -> the job's position and the topics it matches
    NEXT_FILING = "readers:next_filing"  # counter: orders the jobs of one second
    CURSOR = "readers:cursor"  # string: the last change whose jobs were matched
    MATCHER = "readers:matcher"  # expiring string: the token of the worker that is matching
