-- Moves the claimed delivery, then renews the lease or ends it. Only its owner can.
--
-- args.channel, args.token
-- args.move?   {to?, at, record, meter, slot, count}; without `to` the delivery is forgotten
-- args.lease   seconds to hold on for; 0 lets go
-- args.now, args.max_per_day?
--
-- Returns whether the token is the owner's. A second run of the last move does nothing.

local DAY, USUAL_CAPS = 86400, 10000

local box = outbox(args.channel)
local owner, id, stage, settled =
  unpack(redis.call("HMGET", box.state, "owner", "claimed", "stage", "settled"))
if owner ~= args.token then return settled == args.token and args.lease == 0 end

-- A server that is out of memory lets a script finish once it has written, and this write is
-- always allowed: so the result of a send is recorded even then, but no new send begins.
if args.lease == 0 then redis.call("HDEL", box.state, "owner", "claimed", "leased_until") end

local move = args.move
if move then
  redis.call("HSET", box.state, "meter", move.meter, "stage", move.to or "")
  redis.call("ZREM", box.stage .. stage, id)
  if move.to then place(box, move.to, move.at, id, move.record)
  else redis.call("HDEL", box.records, id) end
  if move.slot == "take" then
    redis.call("ZREMRANGEBYSCORE", box.recent, "-inf", args.now - DAY)
    redis.call("ZADD", box.recent, args.now, id)
    -- More than this cap needs are kept, so that a cap set later counts the day's posts too.
    redis.call("ZREMRANGEBYRANK", box.recent, 0, -math.max(USUAL_CAPS, args.max_per_day or 0) - 2)
  elseif move.slot == "free" then
    redis.call("ZREM", box.recent, id)
  end
  if move.count ~= "" then redis.call("HINCRBY", box.state, move.count, 1) end
end

if args.lease > 0 then
  redis.call("HSET", box.state, "leased_until", now + args.lease)
else
  redis.call("HSET", box.state, "settled", args.token)
end
if move or args.lease == 0 then redis.call("HINCRBY", box.state, "turn", 1) end
return true
