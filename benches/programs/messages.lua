-- Port of messages.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit
local POSES = { "Sit", "Lounge", "Cross legs", "Lean back", "Nap" }
local SITTER = "a2e76fcd-9360-4f6d-a924-000000000003"
local sum = 0

---@param text string
---@param separator string
---@return string[]
local function split(text, separator)
    local parts, start = {}, 1
    while true do
        local at = text:find(separator, start, true)
        parts[#parts + 1] = text:sub(start, at and at - 1)
        if not at then return parts end
        start = at + #separator
    end
end

---@param n integer
---@return string
local function pack(n)
    local offset = ("<%.6f, %.6f, %.6f>"):format(n % 9 * 0.25, (n % 7 + 1) * -0.5, 1.125)
    local options = table.concat({ "speed=" .. n % 4, "loop=1", "priority=" .. n % 6 }, ", ")
    local delay = ("%.6f"):format(n % 16 * 0.125)
    return table.concat({ "POSE", n, POSES[n % 5 + 1], "", offset, delay, SITTER, options }, "|")
end

---@param message string
---@return string
local function relay(message)
    local fields = split(message, "|")
    local x, y, z = fields[5]:match("<(.-),(.-),(.-)>")
    sum = tobit(sum * 31 + tonumber(fields[2]) + 8 * (tonumber(x) + tonumber(y) + tonumber(z) + tonumber(fields[6])))
    for _, option in ipairs(split(fields[8], ", ")) do
        local pair = split(option, "=")
        if pair[1] ~= "loop" then sum = sum + tonumber(pair[2]) end
    end
    return "PLAY^" .. table.concat(fields, "^", 3, 7)
end

for r = 0, tonumber(arg[1]) - 1 do
    local reply = relay(pack(r))
    sum = tobit(sum + #reply)
end
print("messages " .. sum)
