-- The one script that changes the board: jobs, their ledger and their queue entries together.
--
-- args.expect  {key: {field: value}} that must still hold; "" stands for absent
-- args.jobs    {ref: JSON} that must still be stored; "" stands for absent
-- args.set     {key: {field: value}} to write; "" deletes
-- args.save    [{ref, created_at, expires_at?, copies?, sharers?, announce}], with their JSON in ARGV
-- args.remove  [{ref, why}], where why is "employer", "ended", "hidden" or "withdrawn"
-- args.cut     {source: created_at} of the newest jobs that were not worth saving
-- args.keep    how many jobs to leave; without it, all
--
-- Returns how many jobs were pruned, or false, having written nothing, if an expectation failed.
-- A second run fails on the expectations that the first one changed.

local STREAM_LENGTH = 2000
local TRIM_AT_ONCE = 1000

for name, fields in pairs(args.expect) do
  for field, value in pairs(fields) do
    if (redis.call("HGET", name, field) or "") ~= value then return false end
  end
end
for ref, json in pairs(args.jobs) do
  if (redis.call("GET", key.job .. ref) or "") ~= json then return false end
end

local change = {}
local function note(kind, ref)
  change[kind] = change[kind] or {}
  table.insert(change[kind], ref)
end

local function unlist(ref)
  redis.call("ZREM", key.jobs, key.job .. ref)
  redis.call("ZREM", key.ending, ref)
  if not redis.call("ZSCORE", key.waiting, ref) then discard(ref) end
end

for name, fields in pairs(args.set) do
  local run = {}
  for field, value in pairs(fields) do
    if value == "" then
      redis.call("HDEL", name, field)
    else
      run[#run + 1] = field
      run[#run + 1] = value
    end
  end
  -- A call for each field is slow, and `unpack` takes only a few thousand values.
  for i = 1, #run, 1000 do redis.call("HSET", name, unpack(run, i, math.min(i + 999, #run))) end
end

for i, job in ipairs(args.save) do
  redis.call("SET", key.job .. job.ref, ARGV[i + 1])
  redis.call("ZADD", key.jobs, job.created_at, key.job .. job.ref)
  redis.call("HDEL", key.closed, job.ref)
  if job.expires_at then redis.call("ZADD", key.ending, job.expires_at, job.ref)
  else redis.call("ZREM", key.ending, job.ref) end
  if job.copies then
    redis.call("HSET", key.copies, job.ref, job.copies)
    redis.call("HSET", key.sharers, job.ref, job.sharers)
  else
    forget_copies(job.ref)
  end
  note("saved", job.ref)
  if job.announce and enqueue(job.ref) then note("queued", job.ref) end
end

for _, job in ipairs(args.remove) do
  unlist(job.ref)
  dequeue(job.ref)
  if job.why == "withdrawn" then
    note("pruned", job.ref)
  elseif job.why == "hidden" then
    note("hidden", job.ref)
  else
    redis.call("HSET", key.closed, job.ref, job.why)
    note("closed", job.ref)
  end
end

local excess = math.min(redis.call("ZCARD", key.jobs) - (args.keep or math.huge), TRIM_AT_ONCE)
if excess > 0 then
  local oldest = redis.call("ZRANGE", key.jobs, 0, excess - 1, "WITHSCORES")
  for i = 1, #oldest, 2 do
    local ref = oldest[i]:sub(#key.job + 1)
    for source in (redis.call("HGET", key.sharers, ref) or ref:match("^[^:]*")):gmatch("%S+") do
      args.cut[source] = math.max(args.cut[source] or -math.huge, tonumber(oldest[i + 1]))
    end
    unlist(ref)
    note("pruned", ref)
  end
end
for source, created_at in pairs(args.cut) do redis.call("ZADD", key.cut, "GT", created_at, source) end

if next(change) then
  local last = redis.call("XREVRANGE", key.changes, "+", "-", "COUNT", 1)[1]
  redis.call("XADD", key.changes, "MAXLEN", STREAM_LENGTH, "*",
    "previous", last and last[1] or "0-0", "refs", cjson.encode(change))
end
return math.max(excess, 0)
