-- Shared by the publisher's scripts: one channel's keys, its lanes and its stages.
-- Leases go by `now`, the server's time; everything else by args.now, the publisher's.

local QUEUE_CAPACITY = 100000
local STAGE_CAPACITY = {
  posted = 10000, retracting = 10000, rejected = 1000, expired = 1000, unknown = 120000,
}

local function outbox(channel)
  return {
    queued = key.queued .. channel,
    ages = key.ages .. channel,
    lane_of = key.lane_of .. channel,
    lane = key.lane .. channel .. ":",
    ring = key.ring .. channel,
    wake = key.wake .. channel,
    records = key.records .. channel,
    stage = key.stage .. channel .. ":",
    recent = key.recent .. channel,
    state = key.state .. channel,
  }
end

local function leased_for(box)
  return math.max(0, (redis.call("HGET", box.state, "leased_until") or 0) - now)
end

local function wake(box)
  redis.call("LPUSH", box.wake, 1)
  redis.call("LTRIM", box.wake, 0, 63)
end

-- Puts a delivery at a stage. The oldest of a full stage is forgotten, but still counted.
local function place(box, stage, at, id, record)
  if record then redis.call("HSET", box.records, id, record) end
  redis.call("ZADD", box.stage .. stage, at, id)
  if redis.call("ZCARD", box.stage .. stage) > (STAGE_CAPACITY[stage] or math.huge) then
    redis.call("HDEL", box.records, redis.call("ZPOPMIN", box.stage .. stage)[1])
    redis.call("HINCRBY", box.state, "forgotten:" .. stage, 1)
  end
end

-- Takes a ref out of its lane and returns its record. `side` is the end of the ring (1 head,
-- -1 tail) that the lane is likely to be near.
local function unqueue(box, ref, side)
  local lane, record = redis.call("HGET", box.lane_of, ref), redis.call("HGET", box.queued, ref)
  if not lane then return false end
  redis.call("LREM", box.lane .. lane, 1, ref)
  if redis.call("EXISTS", box.lane .. lane) == 0 then
    redis.call("LREM", box.ring, side, lane)
    if redis.call("HGET", box.state, "served") == lane then redis.call("HDEL", box.state, "served") end
  end
  redis.call("HDEL", box.queued, ref)
  redis.call("HDEL", box.lane_of, ref)
  redis.call("ZREM", box.ages, ref)
  return record
end

-- The lane that was served last stays last, since its post may still be waiting for a retry.
local function join_ring(box, lane)
  local last = redis.call("LINDEX", box.ring, -1)
  if last and last == redis.call("HGET", box.state, "served") then
    redis.call("LSET", box.ring, -1, lane)
    lane = last
  end
  redis.call("RPUSH", box.ring, lane)
end

-- A ref that already waits keeps its place and gets the new record, so it is posted once.
local function queue(box, ref, lane, record, at)
  redis.call("ZADD", box.ages, at, ref)
  if redis.call("HSET", box.queued, ref, record) == 0 then return end
  redis.call("HSET", box.lane_of, ref, lane)
  if redis.call("RPUSH", box.lane .. lane, ref) == 1 then join_ring(box, lane) end
  if redis.call("HLEN", box.queued) > QUEUE_CAPACITY then
    local oldest = redis.call("ZRANGE", box.ages, 0, 0)[1]
    place(box, "expired", at, oldest .. " " .. at, unqueue(box, oldest, 1))
  end
  wake(box)
end
