-- Port of calls.lsl for LuaJIT. Argument: REPEAT.
local band, bxor, abs = bit.band, bit.bxor, math.abs

---@param a integer
---@param b integer
---@return integer
local function min(a, b) if a < b then return a end return b end

---@param a integer
---@param b integer
---@return integer
local function max(a, b) if a > b then return a end return b end

---@param n integer
---@param low integer
---@param high integer
---@return integer
local function clamp(n, low, high) return min(max(n, low), high) end

---@param a integer
---@param b integer
---@return integer
local function distance(a, b) return abs(a - b) end

---@param hash integer
---@param n integer
---@return integer
local function mix(hash, n) return bxor(hash * 33, n) end

---@param n integer
---@return boolean
local function is_odd(n) return band(n, 1) ~= 0 end

local hash = 5381
for r = 0, tonumber(arg[1]) - 1 do
    for i = 0, 999 do
        hash = mix(hash, clamp(distance(i, band(r, 511)), 10, 400))
        if is_odd(i) then hash = mix(hash, r) end
    end
end
print("calls " .. hash)
