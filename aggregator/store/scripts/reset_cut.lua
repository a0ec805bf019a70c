-- Records the newest of args.dates that is at or below the line as args.source's newest cut job.
-- The line is args.floor, or the board's own floor if another source has raised it since.

local last = args.keep - 1
local floor = redis.call("ZREVRANGE", key.jobs, last, last, "WITHSCORES")[2]
local line = math.max(args.floor, tonumber(floor) or -math.huge)
for _, date in ipairs(args.dates) do
  if date <= line then return redis.call("ZADD", key.cut, date, args.source) end
end
redis.call("ZREM", key.cut, args.source)
