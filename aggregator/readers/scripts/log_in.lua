-- Starts a log-in. args: user, password (the hash that was checked), digest, now.
-- Returns false if the account was banned or its password has changed since.

local LOGIN_LIMIT = 10

local password = redis.call("HGET", key.user .. args.user, "password")
if not is_active(args.user) or password ~= args.password then return false end

for _, digest in ipairs(redis.call("ZRANGE", key.logins .. args.user, 0, -LOGIN_LIMIT)) do
  end_login(args.user, digest)
end
redis.call("ZADD", key.logins .. args.user, args.now, args.digest)
redis.call("HSET", key.auths, args.digest, args.user)
redis.call("HSET", key.user .. args.user, "auth", args.digest)
return true
