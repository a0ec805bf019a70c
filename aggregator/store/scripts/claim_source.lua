-- Leases args.source to args.token for args.seconds, if it is due by args.due_by.
-- Returns {"claimed", state, cut}, {"busy"} while another owner's lease runs, or {"early"}.

if args.due_by and tonumber(redis.call("ZSCORE", key.due, args.source) or 0) > args.due_by then
  return {"early"}
end
local owner = redis.call("HGET", key.owners, args.source)
local lease_end = tonumber(redis.call("ZSCORE", key.leases, args.source) or 0)
-- One that ends further off than any can was taken before the clock was put back.
local running = lease_end > now and lease_end < now + 2 * args.seconds
if owner ~= args.token and running then return {"busy"} end

redis.call("HSET", key.owners, args.source, args.token)
redis.call("ZADD", key.leases, now + args.seconds, args.source)
return {"claimed", redis.call("HGET", key.sources, args.source) or "{}", read_cut()}
