-- Leases a channel, with the first delivery that is due at a stage. With nothing else ready,
-- that is the head of the next lane in the ring.
--
-- args.channel, args.stage, args.turn, args.token, args.lease, args.now
--
-- Returns [id, record], or false if another publisher came first. A second run returns the same.

local box = outbox(args.channel)
local owner, id, turn = unpack(redis.call("HMGET", box.state, "owner", "claimed", "turn"))

if owner ~= args.token then
  if leased_for(box) > 0 or tonumber(turn or 0) ~= args.turn then return false end
  id = redis.call("ZRANGE", box.stage .. args.stage, "-inf", args.now, "BYSCORE", "LIMIT", 0, 1)[1]
  if not id then
    local lane = args.stage == "ready" and redis.call("LMOVE", box.ring, box.ring, "LEFT", "RIGHT")
    if not lane then return false end
    redis.call("HSET", box.state, "served", lane)
    local ref = redis.call("LINDEX", box.lane .. lane, 0)
    id = ref .. " " .. args.token
    place(box, "ready", 0, id, unqueue(box, ref, -1))
  end
  redis.call("HSET", box.state, "owner", args.token, "claimed", id, "stage", args.stage,
    "leased_until", now + args.lease)
end
return {id, redis.call("HGET", box.records, id)}
