-- Clears up after the restore args.token, unless another has taken over.

local progress = redis.call("GET", key.restoring)
if not progress or progress:sub(1, #args.token) == args.token then
  delete_under(key.staged)
  redis.call("DEL", key.restoring)
end
