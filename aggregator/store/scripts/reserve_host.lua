-- Books the next turn at args.host, at least args.pause seconds away, and keeps the one after it
-- args.gap seconds later. Returns the seconds to wait. A second run only wastes a turn.

local name = key.host .. args.host
local start = math.max(tonumber(redis.call("GET", name) or 0), now + args.pause)
local free = start + args.gap
if free > now then
  redis.call("SET", name, string.format("%.3f", free), "PX", math.ceil((free - now) * 1000))
end
return string.format("%.3f", start - now)
