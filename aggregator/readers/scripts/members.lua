-- Describes readers. args: ids.
-- Returns {id, username, joined, posts, following, followers, banned} for each that exists.

local rows = {}
for _, id in ipairs(args.ids) do
  local user = redis.call("HMGET", key.user .. id, "username", "banned")
  if user[1] then
    table.insert(rows, {
      id, user[1], tonumber(redis.call("ZSCORE", key.users_by_time, user[1])),
      redis.call("ZCARD", key.items .. id),
      redis.call("ZCARD", key.following .. id),
      redis.call("ZCARD", key.followers .. id),
      user[2] and 1 or 0,
    })
  end
end
return rows
