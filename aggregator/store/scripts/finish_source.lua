-- If args.token still owns args.source: saves its state, next due time and new jobs by day,
-- and ends the lease. A second run finds no lease.

if redis.call("HGET", key.owners, args.source) ~= args.token then return end

redis.call("HSET", key.sources, args.source, args.state)
redis.call("ZADD", key.due, args.due, args.source)
for day, count in pairs(args.days) do redis.call("HINCRBY", key.daily, day, count) end
redis.call("HDEL", key.owners, args.source)
redis.call("ZREM", key.leases, args.source)
