-- Stores a post. args: id, user, time, body, job?, limit.
-- Returns "posted", or what is wrong: "gone" or "limit".

local id, user = args.id, args.user

if redis.call("EXISTS", key.post .. id) == 1 then return "posted" end
if not is_active(user) then return "gone" end
if redis.call("ZCARD", key.items .. user) >= args.limit then return "limit" end

redis.call("HSET", key.post .. id, "user_id", user, "time", args.time, "body", args.body)
if args.job then
  redis.call("HSET", key.post .. id, "job", args.job)
  redis.call("ZADD", key.notes .. args.job, position_of(id), id)
end
insert(key.timeline, TIMELINE_LENGTH, id)
insert(key.home .. user, args.home_length, id)
publish(user, id, position_of(id))
return "posted"
