-- Makes a batch of home timelines afresh. args: first, last (readers' ids). Returns the next id.

local BUDGET = 1000

local user, spent = args.first, 0
while user <= args.last and spent < BUDGET do
  local id = tostring(user)
  spent = spent + (redis.call("EXISTS", key.user .. id) == 1 and refill(id) or 1)
  user = user + 1
end
return user
