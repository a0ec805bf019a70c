-- Takes jobs off jobs:new and records their deliveries, in one step.
--
-- args.jobs  [{ref, digest, lane, record, at, channels}]; digest is the SHA-1 of the JSON as read
--
-- A job that was edited meanwhile stays for the next round. A second run finds none waiting.

for _, job in ipairs(args.jobs) do
  local unchanged = redis.sha1hex(redis.call("GET", key.job .. job.ref) or "") == job.digest
  -- LREM takes care of a key that another program pushed.
  if unchanged and (dequeue(job.ref) or redis.call("LREM", key.new, 1, key.job .. job.ref) > 0) then
    for _, channel in ipairs(job.channels) do
      queue(outbox(channel), job.ref, job.lane, job.record, job.at)
    end
  end
end
