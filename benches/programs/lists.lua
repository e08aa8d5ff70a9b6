-- Port of lists.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit

---@alias Row { score: integer, name: string, hits: integer }

---@param rows Row[]
---@param name string
---@return Row?
local function find(rows, name)
    for i = 1, #rows do
        if rows[i].name == name then return rows[i] end
    end
end

---@param a Row
---@param b Row
---@return boolean
local function by_score(a, b) return a.score < b.score end

local seed, sum = 4321, 0
for _ = 1, tonumber(arg[1]) do
    local rows = {}
    for i = 0, 31 do
        seed = (seed * 75 + 74) % 65537
        rows[#rows + 1] = { score = seed * 32 + i, name = "u" .. i, hits = 0 }
    end
    for _ = 1, 48 do
        seed = (seed * 75 + 74) % 65537
        local row = find(rows, "u" .. seed % 40)
        if row then row.hits = row.hits + 1 else sum = sum + 1 end
    end
    table.sort(rows, by_score)
    for _ = 1, 4 do
        for _, row in ipairs(rows) do sum = tobit(sum * 31 + row.score + row.hits) end
        for _ = 1, 4 do table.remove(rows, 1) end
    end
    sum = sum + #rows[1].name
end
print("lists " .. tobit(sum))
