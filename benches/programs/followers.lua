-- Port of followers.lsl for LuaJIT. Argument: REPEAT.
-- Components are passed one by one so that nothing is allocated.
local tobit, sqrt = bit.tobit, math.sqrt
local STEP = 0.125

---@alias Pet { x: number, y: number, z: number, vx: number, vy: number, vz: number }

---@param x number
---@param y number
---@param z number
---@param most number
---@return number, number, number
local function limit(x, y, z, most)
    local length = sqrt(x * x + y * y + z * z)
    if length <= most then return x, y, z end
    local scale = most / length
    return x * scale, y * scale, z * scale
end

---@param pet Pet
---@param x number
---@param y number
---@param z number
local function steer(pet, x, y, z)
    local wx, wy, wz = limit((x - pet.x) * 0.5, (y - pet.y) * 0.5, (z - pet.z) * 0.5, 3)
    local ax, ay, az = limit(wx - pet.vx, wy - pet.vy, wz - pet.vz, 2)
    pet.vx, pet.vy, pet.vz = pet.vx + ax * STEP, pet.vy + ay * STEP, pet.vz + az * STEP
end

---@param pet Pet
local function move(pet)
    pet.x, pet.y, pet.z = pet.x + pet.vx * STEP, pet.y + pet.vy * STEP, pet.z + pet.vz * STEP
end

local dog = { x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0 }
local cat = { x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0 }
local sum = 0
for r = 0, tonumber(arg[1]) - 1 do
    local x, y, z = 10 + r % 7 * 5, 20 + r % 5 * 6, 22 + r % 3
    for _ = 1, 400 do
        steer(dog, x, y, z)
        steer(cat, dog.x + 2, dog.y + 1, dog.z + 3)
        move(dog)
        move(cat)
    end
    sum = tobit(sum * 31 + math.floor(cat.x + cat.y + cat.z + 0.5))
end
print("followers " .. sum)
