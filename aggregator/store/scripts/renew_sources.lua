-- Makes each lease in args.tokens {source: token} that is still held end args.seconds from now.

for source, token in pairs(args.tokens) do
  if redis.call("HGET", key.owners, source) == token then
    redis.call("ZADD", key.leases, now + args.seconds, source)
  end
end
