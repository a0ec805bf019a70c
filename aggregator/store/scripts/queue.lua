-- Shared by the scripts that touch jobs:new. A ref is SOURCE:ID; `enqueue` needs args.now.

-- Bounds the queue when no publisher runs.
local QUEUE_LIMIT = 10000

local function forget_copies(ref)
  if redis.call("HDEL", key.copies, ref) == 1 then redis.call("HDEL", key.sharers, ref) end
end

local function discard(ref)
  redis.call("DEL", key.job .. ref)
  forget_copies(ref)
end

-- Takes a job off the queue, and deletes its JSON if only the queue was keeping it.
local function dequeue(ref)
  if redis.call("ZREM", key.waiting, ref) == 0 then return false end
  redis.call("LREM", key.new, 1, key.job .. ref)
  if not redis.call("ZSCORE", key.jobs, key.job .. ref) then discard(ref) end
  return true
end

local function enqueue(ref)
  if redis.call("ZADD", key.waiting, "NX", args.now, ref) == 0 then return false end
  if redis.call("RPUSH", key.new, key.job .. ref) > QUEUE_LIMIT then
    dequeue(redis.call("LINDEX", key.new, 0):sub(#key.job + 1))
    redis.call("INCR", key.overflow)
  end
  return true
end
