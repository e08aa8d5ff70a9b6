-- Port of strings.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit
local LETTERS = "abcdefghijklmnopqrstuvwxyz"

---@param s string
---@return string
local function reverse(s)
    local out = ""
    for i = #s, 1, -1 do out = out .. s:sub(i, i) end
    return out
end

local seed, sum = 12345, 0
for _ = 1, tonumber(arg[1]) do
    local pieces = {}
    for i = 1, 24 do
        seed = (seed * 75 + 74) % 65537
        local from = seed % 20 + 1
        pieces[i] = LETTERS:sub(from, from + 2 + seed % 4) .. ":" .. seed .. ";"
    end
    local text = table.concat(pieces)
    sum = tobit(sum * 31 + #text)
    while text ~= "" do
        local stop = text:find(";", 1, true)
        local field = text:sub(1, stop - 1)
        text = text:sub(stop + 1)
        local colon = field:find(":", 1, true)
        local word = reverse(field:sub(1, colon - 1))
        sum = tobit(sum * 31 + tonumber(field:sub(colon + 1)))
        sum = sum + LETTERS:find(word:sub(1, 1), 1, true) - 1
        if word == "edc" then sum = sum + 1000 end
    end
end
print("strings " .. tobit(sum))
