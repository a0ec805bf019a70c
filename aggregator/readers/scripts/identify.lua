-- Who holds a token. args: digest, oldest (the earliest log-in that is still good).
-- Returns {id, username, followed companies and searches}, or false.

local user = redis.call("HGET", key.auths, args.digest)
local since = user and redis.call("ZSCORE", key.logins .. user, args.digest)
if not since or tonumber(since) < args.oldest or not is_active(user) then return false end
local username = redis.call("HGET", key.user .. user, "username")
return {user, username, redis.call("ZRANGE", key.interests .. user, 0, -1)}
