-- Changes an account and ends its log-ins and its feed. args: user, field, value.

if redis.call("EXISTS", key.user .. args.user) == 0 then return end
lock_out(args.user)
redis.call("HSET", key.user .. args.user, args.field, args.value)
