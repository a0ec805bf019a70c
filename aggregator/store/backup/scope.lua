-- Shared by the scripts that handle a whole board. args.scope is a Scope.

local prefix = KEYS[1]

local in_scope = {}
for _, name in ipairs(args.scope.names) do in_scope[name] = true end

local function is_owned(name)
  for _, start in ipairs(args.scope.left_out) do
    if name:sub(1, #start) == start then return false end
  end
  if in_scope[name] then return true end
  for after_colon in name:gmatch(":()") do
    if in_scope[name:sub(1, after_colon - 1)] then return true end
  end
  return false
end

-- The names, less `start`, of the board's keys under it. Stops early once it has `enough`.
local function names_under(start, enough)
  local pattern = start:gsub("[\\*?%[%]]", "\\%0") .. "*"
  local names, seen, cursor = {}, {}, "0"
  repeat
    local page = redis.call("SCAN", cursor, "MATCH", pattern, "COUNT", 5000)
    cursor = page[1]
    for _, found in ipairs(page[2]) do
      local name = found:sub(#start + 1)
      if not seen[name] and is_owned(name) then
        seen[name] = true
        names[#names + 1] = name
      end
    end
  until cursor == "0" or #names >= (enough or math.huge)
  return names
end

local function delete_under(start)
  for _, name in ipairs(names_under(start)) do redis.call("UNLINK", start .. name) end
end
