-- Puts an open job on jobs:new, unless it is there already.
--
-- args.ref, args.now
--
-- Returns whether the job is open.

if not redis.call("ZSCORE", key.jobs, key.job .. args.ref) then return false end
enqueue(args.ref)
return true
