-- Port of cipher.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit
local ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "
local MESSAGE =
    "Meet me at the old lighthouse at 9, and bring the key to box 42. Tell nobody: the Harbour Master is listening!"

---@param text string
---@param password string
---@param direction integer
---@return string
local function shift(text, password, direction)
    local result = {}
    for i = 1, #text do
        local char = text:sub(i, i)
        local at = ALPHABET:find(char, 1, true)
        if at then
            local k = (i - 1) % #password + 1
            at = (at - 1 + direction * (ALPHABET:find(password:sub(k, k), 1, true) - 1)) % #ALPHABET + 1
            char = ALPHABET:sub(at, at)
        end
        result[i] = char
    end
    return table.concat(result)
end

local sum = 0
for r = 0, tonumber(arg[1]) - 1 do
    local password = "Gull" .. r
    local secret = shift(MESSAGE, password, 1)
    if shift(secret, password, -1) == MESSAGE then sum = tobit(sum * 31 + secret:byte(r % 100 + 1)) end
end
print("cipher " .. sum)
