-- Reads what is needed to decide a channel's next step. Writes nothing, so idling is free.
--
-- args.channel, args.stages, args.now, args.max_per_day?
--
-- Returns [turn, seconds of lease left, meter, last post, capping post, due time per stage].

local MINUTE, DAY = 60, 86400

local box = outbox(args.channel)

local function score(name, rank)
  return redis.call("ZRANGE", name, rank, rank, "WITHSCORES")[2] or false
end

-- The time of the nth latest post. One dated more than `slack` ahead is from before the clock was
-- set back, and waiting for it could stop the channel for years.
local function latest(n, slack)
  return score(box.recent, -n - redis.call("ZCOUNT", box.recent, args.now + slack, "+inf"))
end

local due = {}
for i, stage in ipairs(args.stages) do
  local in_lanes = stage == "ready" and redis.call("EXISTS", box.ring) == 1
  due[i] = in_lanes and "0" or score(box.stage .. stage, 0) or ""
end
return {
  redis.call("HGET", box.state, "turn") or "0",
  tostring(leased_for(box)),
  redis.call("HGET", box.state, "meter") or "{}",
  latest(1, MINUTE) or "-inf",
  args.max_per_day and latest(args.max_per_day, DAY) or "-inf",
  due,
}
