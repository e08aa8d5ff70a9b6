-- Port of visitors.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit
local seed = 31

---@type { name: string, visits: integer, seen: integer }[]
local visitors = {}

---@param below integer
---@return integer
local function random(below)
    seed = (seed * 75 + 74) % 65537
    return seed % below
end

---@param name string
---@param now integer
local function arrive(name, now)
    for _, visitor in ipairs(visitors) do
        if visitor.name == name then
            visitor.visits, visitor.seen = visitor.visits + 1, now
            return
        end
    end
    table.insert(visitors, 1, { name = name, visits = 1, seen = now })
end

---@param before integer
local function expire(before)
    for i = #visitors, 1, -1 do
        if visitors[i].seen < before then table.remove(visitors, i) end
    end
end

---@return string
local function board()
    local names = {}
    for i, visitor in ipairs(visitors) do names[i] = visitor.name end
    table.sort(names)
    return table.concat(names, "\n", 1, 5)
end

local now, sum = 0, 0
for _ = 1, tonumber(arg[1]) do
    for _ = 1, 40 do
        now = now + 1
        arrive("Resident " .. random(60), now)
    end
    expire(now - 50)
    sum = tobit(sum * 31 + #board())
    for _, visitor in ipairs(visitors) do sum = tobit(sum + visitor.visits) end
end
print("visitors " .. sum)
