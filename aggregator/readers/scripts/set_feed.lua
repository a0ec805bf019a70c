-- Revokes a reader's private feed. args: user, digest (of a new feed's token, if one is wanted).

revoke_feed(args.user)
if args.digest and is_active(args.user) then
  redis.call("HSET", key.feeds, args.digest, args.user)
  redis.call("HSET", key.user .. args.user, "feed", args.digest)
end
