-- Port of sieve.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit

---@param limit integer
---@return integer
local function count_primes(limit)
    local flags = {}
    for i = 1, limit do flags[i] = true end
    local count = 0
    for i = 2, #flags do
        if flags[i] then
            count = count + 1
            for multiple = i * i, limit, i do flags[multiple] = false end
        end
    end
    return count
end

local sum = 0
for r = 0, tonumber(arg[1]) - 1 do sum = tobit(sum * 31 + count_primes(200 + r % 50)) end
print("sieve " .. sum)
