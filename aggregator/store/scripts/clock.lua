-- Leases and turns go by the server's clock, the one that all daemons share.
local time = redis.call("TIME")
local now = time[1] + time[2] / 1e6
