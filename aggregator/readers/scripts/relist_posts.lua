-- Puts posts back on the lists that derive from them. args: newest, oldest (ids).

for number = args.newest, args.oldest, -1 do
  local id = tostring(number)
  local post = redis.call("HMGET", key.post .. id, "user_id", "job")
  if post[1] and redis.call("EXISTS", key.user .. post[1]) == 1 then
    redis.call("ZADD", key.items .. post[1], position_of(id), id)
    if post[2] then redis.call("ZADD", key.notes .. post[2], position_of(id), id) end
    insert(key.timeline, TIMELINE_LENGTH, id)
  end
end
