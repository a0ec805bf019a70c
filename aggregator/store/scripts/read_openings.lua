-- All that an edit to the openings in args.refs depends on, as of one moment. Writes nothing.
-- Returns the number of jobs, the oldest one's date, the hidden terms as JSON, and
-- {ref, job, copies, stash, closed} for each ref of which anything is stored.

local found = {}
for _, ref in ipairs(args.refs) do
  local job = redis.call("GET", key.job .. ref)
  local copies = job and redis.call("HGET", key.copies, ref)
  local stash = not job and redis.call("HGET", key.stash, ref)
  local closed = not job and redis.call("HGET", key.closed, ref)
  if job or stash or closed then
    table.insert(found, {ref, job or "", copies or "", stash or "", closed or ""})
  end
end

local hidden, fields = {}, redis.call("HGETALL", key.hidden)
for i = 1, #fields, 2 do hidden[fields[i]] = fields[i + 1] end

local oldest = redis.call("ZRANGE", key.jobs, 0, 0, "WITHSCORES")[2]
return {redis.call("ZCARD", key.jobs), oldest or "", cjson.encode(hidden), found}
