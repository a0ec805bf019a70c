-- Shared: the state of an account.

-- Neither banned nor deleted.
local function is_active(user)
  local fields = redis.call("HMGET", key.user .. user, "username", "banned")
  return fields[1] and not fields[2]
end

local function end_login(user, digest)
  redis.call("HDEL", key.auths, digest)
  redis.call("ZREM", key.logins .. user, digest)
  if redis.call("HGET", key.user .. user, "auth") == digest then
    local latest = redis.call("ZRANGE", key.logins .. user, -1, -1)[1]
    redis.call("HSET", key.user .. user, "auth", latest or "")
  end
end

local function revoke_feed(user)
  local digest = redis.call("HGET", key.user .. user, "feed")
  if digest then redis.call("HDEL", key.feeds, digest) end
  redis.call("HDEL", key.user .. user, "feed")
end

-- Ends every way into the account but its password.
local function lock_out(user)
  for _, digest in ipairs(redis.call("ZRANGE", key.logins .. user, 0, -1)) do
    end_login(user, digest)
  end
  revoke_feed(user)
end
