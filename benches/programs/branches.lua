-- Port of branches.lsl for LuaJIT. Argument: REPEAT.
local tobit, bxor, bor, bnot, lshift, arshift = bit.tobit, bit.bxor, bit.bor, bit.bnot, bit.lshift, bit.arshift

local a, b = 1, 2
for r = 0, tonumber(arg[1]) - 1 do
    for i = 0, 999 do
        local order = (i * 7 + r) % 12
        if order == 0 then a = tobit(a + b)
        elseif order == 1 then b = bxor(b, a)
        elseif order == 2 then a = a - i
        elseif order == 3 then b = bor(lshift(b, 1), 1)
        elseif order == 4 then a = bnot(a)
        elseif order == 5 or order == 6 then b = b + order
        elseif order == 7 then a = arshift(a, 2)
        elseif order == 8 then b = b - r
        elseif order > 9 and i < 500 then a = a + 3
        else b = -b end
    end
end
print("branches " .. bxor(a, b))
