-- Moves deliveries to another stage, back into a lane, or away. A claim on one of them ends.
--
-- args.channel, args.stage, args.now
-- args.deliveries  [{id, to?}] or [{id, ref, lane, record}]
--
-- Returns how many were still at args.stage.

local box, moved = outbox(args.channel), 0
for _, delivery in ipairs(args.deliveries) do
  if redis.call("ZREM", box.stage .. args.stage, delivery.id) == 1 then
    if redis.call("HGET", box.state, "claimed") == delivery.id then
      redis.call("HDEL", box.state, "owner", "claimed")
    end
    if delivery.to then place(box, delivery.to, args.now, delivery.id)
    else redis.call("HDEL", box.records, delivery.id) end
    if delivery.lane then queue(box, delivery.ref, delivery.lane, delivery.record, args.now) end
    moved = moved + 1
  end
end
if redis.call("EXISTS", box.stage .. args.stage) == 0 then
  redis.call("HDEL", box.state, "forgotten:" .. args.stage)
end
if moved > 0 then wake(box) end
return moved
