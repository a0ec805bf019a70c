-- Reads a page of a timeline. args: before? (a position), count, and at most one of
-- home (a reader's id), author (a reader's id) and job (a ref); with none, everyone's posts.
--
-- Returns rows of {position, ref} for a job, and {position, ref or "", id, username, time, body}
-- for a post. Lists only offer candidates: each is checked, so a page is full and has nothing
-- deleted, closed, banned or unfollowed, even before the worker has heard of it.

local before, count, home = args.before or math.huge, args.count, args.home

local function wanted(item)
  local ref = item:match("^(.*)@")
  if not ref then
    local author = redis.call("HGET", key.post .. item, "user_id")
    return author and is_active(author)
      and (not home or author == home or redis.call("ZSCORE", key.following .. home, author))
  end
  local position, topics = filing_of(ref)
  if position ~= position_of(item) or not redis.call("ZSCORE", key.jobs, key.job .. ref) then
    return false
  end
  for topic in pairs(topics) do
    if redis.call("ZSCORE", key.interests .. home, topic) then return true end
  end
  return false
end

local function from_list(list)
  local found, start = {}, 0
  repeat
    local items = redis.call("LRANGE", list, start, start + count - 1)
    for _, item in ipairs(items) do
      if #found < count and (position_of(item) or math.huge) < before and wanted(item) then
        table.insert(found, item)
      end
    end
    start = start + count
  until #found == count or #items < count
  return found
end

local function merged_topics(user)
  local topics = redis.call("ZINTER", 2, key.following .. user, key.merged)
  for _, topic in ipairs(redis.call("ZINTER", 2, key.interests .. user, key.merged)) do
    table.insert(topics, topic)
  end
  return topics
end

-- A banned author's list would be searched to its end, for nothing.
local function without_banned(topics)
  local kept = {}
  for _, topic in ipairs(topics) do
    if not is_reader(topic) or is_active(topic) then table.insert(kept, topic) end
  end
  return kept
end

local items
if home then
  local pushed = from_list(key.home .. home)
  -- Past the end of the capped list, the timeline goes on in the topics' own lists.
  local topics = #pushed == count and merged_topics(home) or followed_topics(home)
  items = merge(own_lists(without_banned(topics)), before, count, wanted, pushed)
elseif args.author or args.job then
  local set = args.author and key.items .. args.author or key.notes .. args.job
  items = merge({set}, before, count, wanted, {})
else
  items = from_list(key.timeline)
end

local rows = {}
for i, item in ipairs(items) do
  local ref = item:match("^(.*)@")
  if ref then
    rows[i] = {position_of(item), ref}
  else
    local post = redis.call("HMGET", key.post .. item, "job", "user_id", "time", "body")
    local username = redis.call("HGET", key.user .. post[2], "username")
    rows[i] = {position_of(item), post[1] or "", item, username, post[3], post[4]}
  end
end
return rows
