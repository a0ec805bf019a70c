-- Writes one batch of a restore under the staging prefix, where nothing else looks.
--
-- args.token    the restore's own
-- args.batch    counts from 0, which begins the restore and takes over from any other
-- args.records  [Record]
-- args.replace  whether the board may already hold something
-- args.until_ms when the staged keys expire, if the restore is killed
--
-- Returns "ok", "occupied" or "overtaken". A second run of a batch writes nothing.

local ADD = {string = "SET", hash = "HSET", list = "RPUSH", set = "SADD", zset = "ZADD", stream = "XADD"}

local progress = redis.call("GET", key.restoring)
if progress == args.token .. ":" .. args.batch then return "ok" end
if args.batch > 0 and progress ~= args.token .. ":" .. args.batch - 1 then return "overtaken" end
if args.batch == 0 then
  if not args.replace and #names_under(prefix, 1) > 0 then return "occupied" end
  delete_under(key.staged)  -- what a killed restore left
end

redis.call("SET", key.restoring, args.token .. ":" .. args.batch, "PXAT", args.until_ms)
for _, record in ipairs(args.records) do
  local name, items = key.staged .. record.key, record.items
  if prefix .. record.key == key.jobs then
    for i = 2, #items, 2 do items[i] = key.staged .. items[i] end
  elseif prefix .. record.key == key.new then
    for i = 1, #items do items[i] = key.staged .. items[i] end
  end
  redis.call(ADD[record.type], name, unpack(items))
  redis.call("PEXPIREAT", name, record.expires_at or args.until_ms)
end
return "ok"
