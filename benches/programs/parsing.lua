-- Port of parsing.lsl for LuaJIT. Argument: REPEAT.
local COMMANDS = { "move", "rename", "COLOUR", "ping", "score" }
local names, total = {}, 0

---@param items string[]
---@param wanted string
---@return boolean
local function has(items, wanted)
    for _, item in ipairs(items) do
        if item == wanted then return true end
    end
    return false
end

---@param message string
local function handle(message)
    local parts = {}
    for part in message:gmatch("[^|]+") do parts[#parts + 1] = part end
    local command = parts[1]:lower()
    if command == "move" then total = total + tonumber(parts[2]) - tonumber(parts[3])
    elseif command == "rename" then
        local name = parts[4]:match("^%s*(.-)%s*$")
        if not has(names, name) then names[#names + 1] = name end
    elseif command == "colour" then total = total + #table.concat(parts, ", ", 2)
    elseif command == "ping" then total = total + 1
    else total = total + #parts end
end

for r = 0, tonumber(arg[1]) - 1 do
    names = {}
    for i = 0, 499 do handle(COMMANDS[i % 5 + 1] .. "|" .. i * r .. "|" .. i .. "| guest " .. i % 13) end
    total = total + #names
end
print("parsing " .. total)
