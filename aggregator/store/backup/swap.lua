-- Ends a restore: the staged keys replace the board in one step.
--
-- args are those of stage.lua, without records. Returns as it does; a second run writes nothing.

local progress = redis.call("GET", key.restoring)
if progress == args.token .. ":done" then return "ok" end
if progress ~= args.token .. ":" .. args.batch - 1 then return "overtaken" end
if not args.replace and #names_under(prefix, 1) > 0 then return "occupied" end

local function unstaged(name) return prefix .. name:sub(#key.staged + 1) end

delete_under(prefix)
for _, name in ipairs(names_under(key.staged)) do
  local from, to = key.staged .. name, prefix .. name
  if to == key.jobs then
    local jobs = redis.call("ZRANGE", from, 0, -1, "WITHSCORES")
    for i = 1, #jobs, 2 do redis.call("ZADD", to, jobs[i + 1], unstaged(jobs[i])) end
    redis.call("UNLINK", from)
  elseif to == key.new then
    for _, job in ipairs(redis.call("LRANGE", from, 0, -1)) do redis.call("RPUSH", to, unstaged(job)) end
    redis.call("UNLINK", from)
  else
    redis.call("RENAME", from, to)
    if redis.call("PEXPIRETIME", to) == args.until_ms then redis.call("PERSIST", to) end
  end
end
redis.call("SET", key.restoring, args.token .. ":done", "EX", 60)
return "ok"
