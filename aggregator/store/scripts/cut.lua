-- The date of the last of the newest args.keep jobs, and that of the newest job of args.source
-- that was cut; "" where there is none.
local function read_cut()
  local last = args.keep - 1
  return {
    redis.call("ZREVRANGE", key.jobs, last, last, "WITHSCORES")[2] or "",
    redis.call("ZSCORE", key.cut, args.source) or "",
  }
end
