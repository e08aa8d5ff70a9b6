-- Port of calls.lsl for LuaJIT. Argument: REPEAT.
local band, bxor, abs = bit.band, bit.bxor, math.abs

local function min(a, b) if a < b then return a end return b end
local function max(a, b) if a > b then return a end return b end
local function clamp(n, low, high) return min(max(n, low), high) end
local function distance(a, b) return abs(a - b) end
local function mix(hash, n) return bxor(hash * 33, n) end
local function is_odd(n) return band(n, 1) ~= 0 end

local hash = 5381
for r = 0, tonumber(arg[1]) - 1 do
    for i = 0, 999 do
        hash = mix(hash, clamp(distance(i, band(r, 511)), 10, 400))
        if is_odd(i) then hash = mix(hash, r) end
    end
end
print("calls " .. hash)
