-- Ends one log-in. args: digest.

local user = redis.call("HGET", key.auths, args.digest)
if user then end_login(user, args.digest) end
