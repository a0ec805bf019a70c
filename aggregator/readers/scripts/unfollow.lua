-- Stops following a topic. args: user, topic.

if redis.call("ZSCORE", follows_of(args.user, args.topic), args.topic) then
  unfollow(args.user, args.topic)
  refill(args.user)
end
