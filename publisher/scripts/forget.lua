-- Deletes all of a channel, unless a config has named it since its roster entry was read.
--
-- args.channel, args.entry, args.stages

if redis.call("HGET", key.roster, args.channel) ~= args.entry then return end
local box = outbox(args.channel)
for _, lane in ipairs(redis.call("LRANGE", box.ring, 0, -1)) do redis.call("UNLINK", box.lane .. lane) end
for _, stage in ipairs(args.stages) do redis.call("UNLINK", box.stage .. stage) end
for _, name in pairs(box) do redis.call("UNLINK", name) end
redis.call("UNLINK", key.login .. args.channel)
redis.call("HDEL", key.roster, args.channel)
