-- Does a batch of the waiting fan-out. Returns whether there is more.
--
-- A task is {topic, item?, left?}. Its progress is saved with the pushes, so any worker can carry
-- on from a crash. Followers are taken from the last rank down: an unfollow in between can only
-- make one come up twice, which does no harm.

local BUDGET = 500

local spent = 0
while spent < BUDGET do
  local text = redis.call("LINDEX", key.tasks, 0)
  if not text then return false end
  local task = cjson.decode(text)
  local audience = audience_of(task.topic)
  local left = math.min(task.left or math.huge, redis.call("ZCARD", audience))
  if task.item and not position_of(task.item) then left = 0 end

  local first = math.max(left - BUDGET, 0)
  local batch = left > 0 and redis.call("ZRANGE", audience, first, left - 1) or {}
  for i = #batch, 1, -1 do
    local user = batch[i]
    local cost = task.item and insert(key.home .. user, args.home_length, task.item) or refill(user)
    spent, left = spent + cost, left - 1
    if spent >= BUDGET then break end
  end

  if left > 0 then
    task.left = left
    redis.call("LSET", key.tasks, 0, cjson.encode(task))
  else
    redis.call("LPOP", key.tasks)
    release(task.topic)
  end
  spent = spent + 2
end
return true
