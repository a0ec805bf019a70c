-- Files jobs under the topics that they match. One that is off the board leaves all its topics.
--
-- args.jobs    [{ref, add: [topic], drop: [topic]}]
-- args.cursor  the matching cursor that the caller read, if this follows the changes stream
-- args.done    where that cursor now stands
--
-- Returns false, having written nothing, if another worker has moved the cursor.

local TOPIC_LENGTH = 1000

if args.cursor then
  if (redis.call("GET", key.cursor) or "0-0") ~= args.cursor then return false end
  redis.call("SET", key.cursor, args.done)
end

local function file(job)
  local created_at = tonumber(redis.call("ZSCORE", key.jobs, key.job .. job.ref))
  local position, topics = filing_of(job.ref)
  topics = topics or {}

  local function withdraw(topic)
    redis.call("ZREM", key.items .. topic, job_item(job.ref, position))
  end
  for _, topic in ipairs(job.drop) do
    if topics[topic] then withdraw(topic) end
    topics[topic] = nil
  end
  -- Gone, or back with another date: either way its old item ends here.
  if position and math.floor(position / 1e6) ~= created_at then
    for topic in pairs(topics) do withdraw(topic) end
    position = nil
  end
  for _, topic in ipairs(job.add) do topics[topic] = true end

  local filed = {}
  for topic in pairs(created_at and topics or {}) do
    if redis.call("HEXISTS", key.topics, topic) == 1 then
      position = position or job_position(redis.call("INCR", key.next_filing), created_at)
      publish(topic, job_item(job.ref, position), position)
      redis.call("ZREMRANGEBYRANK", key.items .. topic, 0, -TOPIC_LENGTH - 1)
      table.insert(filed, topic)
    end
  end
  if #filed == 0 then return redis.call("HDEL", key.filed, job.ref) end
  local filing = string.format("%.0f %s", position, table.concat(filed, " "))
  redis.call("HSET", key.filed, job.ref, filing)
end

for _, job in ipairs(args.jobs) do file(job) end
return true
