-- Deletes an account at once, and a batch of what it leaves behind. args: user.
-- Returns true when nothing is left.

local BUDGET = 500
local user = args.user

local username = redis.call("HGET", key.user .. user, "username")
if username then
  lock_out(user)
  redis.call("HDEL", key.users, username)
  redis.call("HDEL", key.names, username:lower())
  redis.call("ZREM", key.users_by_time, username)
  redis.call("DEL", key.user .. user)
  redis.call("SADD", key.leaving, user)
end

local spent = 0
-- `remove` may return a further cost.
local function emptied(set, remove)
  while spent < BUDGET do
    local member = redis.call("ZRANGE", set, 0, 0)[1]
    if not member then return true end
    spent = spent + 5 + (remove(member) or 0)
  end
end

local function leave(topic) unfollow(user, topic) end
local function drop(follower)
  unfollow(follower, user)
  return refill(follower)
end

local done = emptied(key.items .. user, function(id) remove_post(user, id) end)
  and emptied(key.following .. user, leave)
  and emptied(key.interests .. user, leave)
  and emptied(key.followers .. user, drop)
if not done then return false end

redis.call("DEL", key.home .. user)
redis.call("SREM", key.leaving, user)
return true
