-- Shared: adding to a topic, and taking away.
--
-- Reads merge a topic's own list for as long as its followers' lists may lack any of it: while
-- it has tasks waiting, and once an item was skipped. So what a reader sees never depends on how
-- far the fan-out has come, or on which side of the limit the topic is.

local TASK_LIMIT = 10000

local function hold(topic) redis.call("ZINCRBY", key.merged, 1, topic) end

local function release(topic)
  if tonumber(redis.call("ZINCRBY", key.merged, -1, topic)) <= 0 then
    redis.call("ZREM", key.merged, topic)
  end
end

local function unskip(topic)
  local was_skipped = redis.call("SREM", key.skipped, topic) == 1
  if was_skipped then release(topic) end
  return was_skipped
end

local function publish(topic, item, position)
  if redis.call("ZADD", key.items .. topic, position, item) == 0 then return end
  local followers = redis.call("ZCARD", audience_of(topic))
  if followers > args.fan_out_limit or redis.call("LLEN", key.tasks) >= TASK_LIMIT then
    if redis.call("SADD", key.skipped, topic) == 1 then hold(topic) end
  elseif followers > 0 then
    -- Back under the limit, the followers need more than this item: a task without one refills.
    local task = unskip(topic) and {topic = topic} or {topic = topic, item = item}
    redis.call("RPUSH", key.tasks, cjson.encode(task))
    hold(topic)
  end
end

local function unfollow(user, topic)
  redis.call("ZREM", follows_of(user, topic), topic)
  redis.call("ZREM", audience_of(topic), user)
  if redis.call("EXISTS", audience_of(topic)) == 1 then return end
  unskip(topic)
  if redis.call("HDEL", key.topics, topic) == 1 then redis.call("UNLINK", key.items .. topic) end
end

-- Its id stays in followers' lists until it is pushed out. Reads pass over it.
local function remove_post(author, id)
  local job = redis.call("HGET", key.post .. id, "job")
  if job then redis.call("ZREM", key.notes .. job, id) end
  redis.call("ZREM", key.items .. author, id)
  redis.call("LREM", key.timeline, 1, id)
  redis.call("DEL", key.post .. id)
end
