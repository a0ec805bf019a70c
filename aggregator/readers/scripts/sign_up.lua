-- Creates an account. args: username, password (a hash), now.
-- Returns its id, "taken" or "closed".

local id = redis.call("HGET", key.names, args.username:lower())
if id then
  -- Hashes are salted, so an equal one means that this is the same call again.
  return redis.call("HGET", key.user .. id, "password") == args.password and id or "taken"
end
if redis.call("EXISTS", key.no_signups) == 1 then return "closed" end

id = tostring(redis.call("INCR", key.next_user_id))
redis.call("HSET", key.user .. id, "username", args.username, "password", args.password, "auth", "")
redis.call("HSET", key.users, args.username, id)
redis.call("HSET", key.names, args.username:lower(), id)
redis.call("ZADD", key.users_by_time, args.now, args.username)
return id
