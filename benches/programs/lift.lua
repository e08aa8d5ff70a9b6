-- Port of lift.lsl for LuaJIT. Argument: REPEAT.
local band, bnot, bor, lshift, rshift = bit.band, bit.bnot, bit.bor, bit.lshift, bit.rshift
local IDLE, MOVING, OPEN = 0, 1, 2
local seed, mode, floor, direction, calls, wait, stops, travelled = 11, IDLE, 0, 1, 0, 0, 0, 0

---@param below integer
---@return integer
local function random(below)
    seed = (seed * 75 + 74) % 65537
    return seed % below
end

---@param level integer
---@return boolean
local function is_called(level) return band(rshift(calls, level), 1) ~= 0 end

---@return integer
local function calls_ahead()
    if direction > 0 then return rshift(calls, floor + 1) end
    return band(calls, lshift(1, floor) - 1)
end

---@param next_mode integer
---@param ticks integer
local function enter(next_mode, ticks) mode, wait = next_mode, ticks end

local function open_doors()
    calls = band(calls, bnot(lshift(1, floor)))
    stops = stops + 1
    enter(OPEN, 2)
end

local function choose()
    if is_called(floor) then open_doors()
    elseif calls ~= 0 then
        if calls_ahead() == 0 then direction = -direction end
        enter(MOVING, 1)
    end
end

local function move()
    floor, travelled = floor + direction, travelled + 1
    choose()
end

local function tick()
    if random(8) == 0 then calls = bor(calls, lshift(1, random(12))) end
    if wait > 0 then wait = wait - 1
    elseif mode == IDLE then choose()
    elseif mode == MOVING then move()
    else enter(IDLE, 0) end
end

for _ = 1, tonumber(arg[1]) do
    for _ = 1, 1000 do tick() end
end
print("lift " .. stops * 31 + travelled)
