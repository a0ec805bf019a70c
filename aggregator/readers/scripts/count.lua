-- Counts an attempt. args: name, limit, window (seconds).
-- Returns how many seconds to wait, or 0 within the limit. A second run only counts once more.

local count = redis.call("INCR", key.rate .. args.name)
redis.call("EXPIRE", key.rate .. args.name, args.window, "NX")
return count > args.limit and math.max(1, redis.call("TTL", key.rate .. args.name)) or 0
