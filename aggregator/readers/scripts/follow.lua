-- Follows a topic. args: user, topic, json (unless the topic is a reader), now, limit, topic_limit.
-- Returns "followed", "first" for a company or search that nobody followed, or what is wrong:
-- "gone", "limit" or "topic_limit".

local user, topic = args.user, args.topic
local follows, audience = follows_of(user, topic), audience_of(topic)

if not is_active(user) or (is_reader(topic) and not is_active(topic)) then return "gone" end
if not redis.call("ZSCORE", follows, topic) then
  if redis.call("ZCARD", follows) >= args.limit then return "limit" end
  if args.json then
    local is_new = redis.call("HEXISTS", key.topics, topic) == 0
    if is_new and redis.call("HLEN", key.topics) >= args.topic_limit then return "topic_limit" end
    redis.call("HSETNX", key.topics, topic, args.json)
  end
  -- Fan-out walks the followers by rank, so a newcomer must come last whatever the clocks say.
  local last = tonumber(redis.call("ZRANGE", audience, -1, -1, "WITHSCORES")[2]) or 0
  redis.call("ZADD", audience, math.max(args.now, last + 0.001), user)
  redis.call("ZADD", follows, args.now, topic)
  refill(user)
end
return args.json and redis.call("ZCARD", audience) == 1 and "first" or "followed"
