-- Deletes a post. args: id, user (who must be its author; absent for the operator).
-- Returns whether there was such a post.

local author = redis.call("HGET", key.post .. args.id, "user_id")
if not author or (args.user and args.user ~= author) then return false end
remove_post(author, args.id)
refill(author)
return true
