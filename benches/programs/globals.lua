-- Port of globals.lsl for LuaJIT. Argument: REPEAT.
local band, rshift, tobit = bit.band, bit.rshift, bit.tobit
local seed, waiting, served, longest, heating, switches, warmth = 7, 0, 0, 0, 0, 0, 16

local function step()
    -- The product would not be exact in a double, so the multiplier is taken in two halves.
    seed = band(bit.lshift(tobit(seed * 16838), 16) + seed * 20077 + 12345, 0x7FFFFFFF)
    waiting = waiting + band(rshift(seed, 16), 3)
    if waiting >= 2 then waiting, served = waiting - 2, served + 2 end
    if waiting > longest then longest = waiting end
    if heating ~= 0 then warmth = warmth + 0.25 else warmth = warmth - 0.125 end
    if (heating == 1) ~= (warmth < 18 + 4 * heating) then heating, switches = 1 - heating, switches + 1 end
end

for _ = 1, tonumber(arg[1]) do
    for _ = 1, 1000 do step() end
end
print("globals " .. served + longest + switches)
