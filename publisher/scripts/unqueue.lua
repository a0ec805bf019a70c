-- Takes deliveries out of their lanes: to a stage, or without one for good.
--
-- args.channel, args.refs, args.to?, args.before (any queued later stays), args.now
--
-- Returns how many there were.

local box, taken = outbox(args.channel), 0
for _, ref in ipairs(args.refs) do
  if tonumber(redis.call("ZSCORE", box.ages, ref) or math.huge) <= args.before then
    local record = unqueue(box, ref, 1)
    if args.to then place(box, args.to, args.now, ref .. " " .. args.now, record)
    else redis.call("HINCRBY", box.state, "dropped", 1) end
    taken = taken + 1
  end
end
return taken
