-- Reads the board at one instant, and writes nothing.
--
-- args.since  the last change before the caller began to copy the jobs' JSON
--
-- Returns {names of the jobs not saved since, {name, type, expiry, value} for every other key},
-- or false if the changes no longer reach back that far.

local saved, last = {}, args.since
if last ~= "0-0" and #redis.call("XRANGE", key.changes, last, last) == 0 then return false end
for _, entry in ipairs(redis.call("XRANGE", key.changes, "(" .. last, "+")) do
  local fields = {}
  for i = 1, #entry[2], 2 do fields[entry[2][i]] = entry[2][i + 1] end
  if fields.previous ~= last then return false end
  for _, ref in ipairs(cjson.decode(fields.refs).saved or {}) do saved[ref] = true end
  last = entry[1]
end

local read = {
  string = function(name) return {redis.call("GET", name)} end,
  hash = function(name) return redis.call("HGETALL", name) end,
  list = function(name) return redis.call("LRANGE", name, 0, -1) end,
  set = function(name) return redis.call("SMEMBERS", name) end,
  zset = function(name) return redis.call("ZRANGE", name, 0, -1, "WITHSCORES") end,
  stream = function(name) return redis.call("XRANGE", name, "-", "+") end,
}

local copied, others = {}, {}
for _, name in ipairs(names_under(prefix)) do
  local full = prefix .. name
  if full:sub(1, #key.job) == key.job and not saved[full:sub(#key.job + 1)] then
    copied[#copied + 1] = name
  else
    local kind = redis.call("TYPE", full).ok
    if read[kind] then
      others[#others + 1] = {name, kind, redis.call("PEXPIRETIME", full), read[kind](full)}
    end
  end
end
return {copied, others}
