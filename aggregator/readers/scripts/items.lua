-- Shared: items, their order, and the lists that hold them.
--
-- An item is a post's id, or SOURCE:ID@POSITION for a job. A position is the item's time in seconds
-- followed by six digits that tell the items of one second apart, so one number gives the order.

local TIMELINE_LENGTH = 1000

local function is_reader(topic) return topic:find("^%d+$") end

-- The two sorted sets that hold a follow: the reader's, and the topic's.
local function follows_of(user, topic)
  return (is_reader(topic) and key.following or key.interests) .. user
end
local function audience_of(topic)
  return (is_reader(topic) and key.followers or key.audience) .. topic
end

local function post_position(id, time) return time * 1e6 + 5e5 + id % 5e5 end
local function job_position(serial, time) return time * 1e6 + serial % 5e5 end
local function job_item(ref, position) return string.format("%s@%.0f", ref, position) end

-- False for a deleted post.
local positions = {}
local function position_of(item)
  if positions[item] == nil then
    local position = tonumber(item:match("@(%-?%d+)$"))
    local time = not position and redis.call("HGET", key.post .. item, "time")
    positions[item] = position or time and post_position(item, time)
  end
  return positions[item]
end

-- A job's position and its set of topics, or nothing if no followed topic matches it.
local function filing_of(ref)
  local filing = redis.call("HGET", key.filed, ref)
  if not filing then return end
  local topics = {}
  for topic in filing:gmatch(" (%S+)") do topics[topic] = true end
  return tonumber(filing:match("^%S+")), topics
end

-- Puts a live item in its place in a capped list, newest first, unless it is there already.
-- Returns the cost, where a push at the head is 1.
local function insert(list, length, item)
  local position, head = position_of(item), redis.call("LINDEX", list, 0)
  local cost, size = 1, 0
  if not head or (position_of(head) or math.huge) < position then
    size = redis.call("LPUSH", list, item)
  elseif (position_of(redis.call("LINDEX", list, -1)) or -math.huge) > position then
    size = redis.call("RPUSH", list, item)
  else
    local others, next_older = redis.call("LRANGE", list, 0, -1), nil
    for _, other in ipairs(others) do
      if other == item or (position_of(other) or math.huge) < position then
        next_older = other
        break
      end
    end
    if not next_older then
      size = redis.call("RPUSH", list, item)
    elseif next_older ~= item then
      size = redis.call("LINSERT", list, "BEFORE", next_older, item)
    end
    cost = 1 + #others / 5
  end
  if size > length then redis.call("LTRIM", list, 0, length - 1) end
  return cost
end

local function followed_topics(user)
  local topics = redis.call("ZUNION", 2, key.following .. user, key.interests .. user)
  table.insert(topics, user)
  return topics
end

local function own_lists(topics)
  local sets = {}
  for i, topic in ipairs(topics) do sets[i] = key.items .. topic end
  return sets
end

-- The newest `count` items before a position that `wanted` accepts, each once: from the sorted
-- `sets`, and from those already `found`, which are in order.
local function merge(sets, before, count, wanted, found)
  local seen, floor = {}, -math.huge
  for _, item in ipairs(found) do seen[item] = true end
  local function cut()
    table.sort(found, function(a, b) return positions[a] > positions[b] end)
    for i = #found, count + 1, -1 do found[i] = nil end
    if found[count] then floor = positions[found[count]] end
  end
  cut()
  for _, set in ipairs(sets) do
    local ceiling, taken = before, 0
    repeat
      local rows = redis.call("ZRANGE", set, ceiling - 1, floor, "BYSCORE", "REV",
        "LIMIT", 0, count, "WITHSCORES")
      for i = 1, #rows, 2 do
        local item = rows[i]
        ceiling = tonumber(rows[i + 1])
        if seen[item] then
          taken = taken + 1
        elseif wanted(item) then
          seen[item], positions[item], taken = true, ceiling, taken + 1
          table.insert(found, item)
        end
      end
    until taken >= count or #rows < 2 * count
    if #found >= 2 * count then cut() end
  end
  cut()
  return found
end

-- Makes a reader's list afresh from the followed topics' own lists. Returns the cost.
-- Nothing else shortens that list, so it has no gap between its head and its tail.
local function refill(user)
  local sets = own_lists(followed_topics(user))
  local items = merge(sets, math.huge, args.home_length, function() return true end, {})
  redis.call("DEL", key.home .. user)
  if #items > 0 then redis.call("RPUSH", key.home .. user, unpack(items)) end
  return 1 + #sets + #items / 2
end
