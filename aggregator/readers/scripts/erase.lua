-- Deletes an account at once, and a batch of what it leaves behind. args: user.
-- Returns true when nothing is left.

local BATCH = 100
local user = args.user

local username = redis.call("HGET", key.user .. user, "username")
if username then
  lock_out(user)
  redis.call("HDEL", key.users, username)
  redis.call("HDEL", key.names, username:lower())
  redis.call("ZREM", key.users_by_time, username)
  redis.call("DEL", key.user .. user, key.home .. user)
  redis.call("SADD", key.leaving, user)
end

local function empty_some(set, remove)
  for _, member in ipairs(redis.call("ZRANGE", set, 0, BATCH - 1)) do remove(member) end
  return redis.call("EXISTS", set)
end

local left = empty_some(key.items .. user, function(id) remove_post(user, id) end)
  + empty_some(key.following .. user, function(topic) unfollow(user, topic) end)
  + empty_some(key.interests .. user, function(topic) unfollow(user, topic) end)
  + empty_some(key.followers .. user, function(follower) unfollow(follower, user) end)
if left > 0 then return false end

redis.call("DEL", key.home .. user)
redis.call("SREM", key.leaving, user)
return true
