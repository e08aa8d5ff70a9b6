-- Port of gestures.lsl for LuaJIT. Argument: REPEAT.
local tobit, min = bit.tobit, math.min
local FAR = 1000000
local seed = 5

---@alias Point { x: number, y: number, z: number }

---@param below integer
---@return integer
local function random(below)
    seed = (seed * 75 + 74) % 65537
    return seed % below
end

---@param steps integer
---@return Point[]
local function random_path(steps)
    local path, x, y, z = {}, 0.0, 0.0, 0.0
    for i = 1, steps do
        x = x + (random(9) - 4) * 0.25
        y = y + (random(9) - 4) * 0.25
        z = z + (random(5) - 2) * 0.5
        path[i] = { x = x, y = y, z = z }
    end
    return path
end

---@param drawn Point[]
---@param model Point[]
---@return number
local function difference(drawn, model)
    local above = { 0.0 }
    for j = 1, #model do above[j + 1] = FAR end
    for _, point in ipairs(drawn) do
        local row = { FAR }
        for j = 1, #model do
            local other = model[j]
            local x, y, z = point.x - other.x, point.y - other.y, point.z - other.z
            row[j + 1] = x * x + y * y + z * z + min(above[j], above[j + 1], row[j])
        end
        above = row
    end
    return above[#above]
end

local model, sum = random_path(40), 0
for r = 0, tonumber(arg[1]) - 1 do
    sum = tobit(sum * 31 + math.floor(16 * difference(random_path(30 + r % 10), model)))
end
print("gestures " .. sum)
