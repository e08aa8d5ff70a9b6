-- Port of queens.lsl for LuaJIT. Argument: REPEAT.
local band, bor, bxor, lshift = bit.band, bit.bor, bit.bxor, bit.lshift
local size, columns, rising, falling = 0, 0, 0, 0

---@param row integer
---@param column integer
---@return boolean
local function is_free(row, column)
    return bor(band(columns, lshift(1, column)), band(rising, lshift(1, row + column)),
        band(falling, lshift(1, row - column + size))) == 0
end

---@param row integer
---@param column integer
local function toggle(row, column)
    columns = bxor(columns, lshift(1, column))
    rising = bxor(rising, lshift(1, row + column))
    falling = bxor(falling, lshift(1, row - column + size))
end

---@param row integer
---@return integer
local function place(row)
    if row == size then return 1 end
    local ways = 0
    for column = 0, size - 1 do
        if is_free(row, column) then
            toggle(row, column)
            ways = ways + place(row + 1)
            toggle(row, column)
        end
    end
    return ways
end

local sum = 0
for r = 0, tonumber(arg[1]) - 1 do
    size = 8 + r % 3
    sum = sum + place(0)
end
print("queens " .. sum)
