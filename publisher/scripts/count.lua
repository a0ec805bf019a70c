-- Counts a channel's deliveries at one moment, so that none is missed between two places.
--
-- args.channel, args.stages
--
-- Returns [how many are in lanes, how many at each stage, the state's fields and values].

local box, sizes = outbox(args.channel), {}
for i, stage in ipairs(args.stages) do sizes[i] = redis.call("ZCARD", box.stage .. stage) end
return {redis.call("HLEN", box.queued), sizes, redis.call("HGETALL", box.state)}
