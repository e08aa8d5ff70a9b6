-- Port of spelling.lsl for LuaJIT. Argument: REPEAT.
local tobit, min = bit.tobit, math.min
local WORDS = { "teleport", "inventory", "animation", "landmark", "notecard", "attachment", "gesture", "texture" }

---@param a string
---@param b string
---@return integer
local function distance(a, b)
    local row = {}
    for j = 0, #b do row[j] = j end
    for i = 1, #a do
        local char, diagonal = a:byte(i), row[0]
        row[0] = i
        for j = 1, #b do
            local above = row[j]
            local cost = char == b:byte(j) and diagonal or diagonal + 1
            row[j] = min(cost, above + 1, row[j - 1] + 1)
            diagonal = above
        end
    end
    return row[#b]
end

local sum = 0
for r = 0, tonumber(arg[1]) - 1 do
    local word = WORDS[r % 8 + 1]
    local short = word:sub(1, r % 7) .. word:sub(r % 7 + 2)
    local typed = short:sub(1, r % 5) .. "e" .. short:sub(r % 5 + 1)
    for _, known in ipairs(WORDS) do sum = tobit(sum * 31 + distance(typed, known)) end
end
print("spelling " .. sum)
