-- Queues a notice, unless the same one was raised within the last day.
--
-- args.channel, args.ref, args.lane, args.record, args.now

local DAY, CAPACITY = 86400, 100000

redis.call("ZREMRANGEBYSCORE", key.noticed, "-inf", args.now - DAY)
if redis.call("ZADD", key.noticed, args.now, args.channel .. args.ref) == 1 then
  redis.call("ZREMRANGEBYRANK", key.noticed, 0, -CAPACITY - 1)
  queue(outbox(args.channel), args.ref, args.lane, args.record, args.now)
end
