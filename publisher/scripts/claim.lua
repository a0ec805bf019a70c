-- Leases a channel, with the first delivery that is due at a stage. With nothing else ready,
-- that is the head of the next lane in the ring. One that is ready but stands back, with a time
-- other than 0, lets one from a lane go first however late we come, as we do under cron.
--
-- args.channel, args.stage, args.turn, args.token, args.lease, args.now
--
-- Returns [id, record], or false if another publisher came first. A second run returns the same.

local box = outbox(args.channel)
local owner, id, turn = unpack(redis.call("HMGET", box.state, "owner", "claimed", "turn"))

if owner ~= args.token then
  if leased_for(box) > 0 or tonumber(turn or 0) ~= args.turn then return false end
  local first = redis.call("ZRANGE", box.stage .. args.stage, "-inf", args.now,
    "BYSCORE", "LIMIT", 0, 1, "WITHSCORES")
  id = first[1]
  local lane = args.stage == "ready" and first[2] ~= "0"
    and redis.call("LMOVE", box.ring, box.ring, "LEFT", "RIGHT")
  if not (id or lane) then return false end
  if lane then
    if id then place(box, "ready", 0, id) end
    redis.call("HSET", box.state, "served", lane)
    local ref = redis.call("LINDEX", box.lane .. lane, 0)
    id = ref .. " " .. args.token
    place(box, "ready", 0, id, unqueue(box, ref, -1))
  end
  redis.call("HSET", box.state, "owner", args.token, "claimed", id, "stage", args.stage,
    "leased_until", now + args.lease)
end
return {id, redis.call("HGET", box.records, id)}
