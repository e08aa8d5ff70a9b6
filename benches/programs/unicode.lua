-- Port of unicode.lsl for LuaJIT. Argument: REPEAT.
-- Its strings are bytes and it has no `utf8` library, so a pattern finds the characters.
local tobit = bit.tobit
local CHARACTER = "[^\128-\191][\128-\191]*"
local CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщыэюя"
local LATIN = {
    "a", "b", "v", "g", "d", "e", "ë", "ž", "z", "i", "j", "k", "l", "m", "n", "o",
    "p", "r", "s", "t", "u", "f", "ch", "c", "č", "š", "šč", "y", "è", "ju", "ja",
}
local GREETING = "добро пожаловать в наш магазин ★ сегодня скидки на шляпы, плащи и ёлочные игрушки → второй этаж ♥ "

---@param text string
---@param count integer
---@return integer # The bytes in the first `count` characters.
local function bytes_in(text, count)
    for at = 1, #text do
        local byte = text:byte(at)
        if byte < 128 or byte > 191 then
            if count == 0 then return at - 1 end
            count = count - 1
        end
    end
    return #text
end

---@param text string
---@return integer
local function length(text)
    local count = 0
    for at = 1, #text do
        local byte = text:byte(at)
        if byte < 128 or byte > 191 then count = count + 1 end
    end
    return count
end

local latin_for, letters = {}, 0
for letter in CYRILLIC:gmatch(CHARACTER) do
    letters = letters + 1
    latin_for[letter] = LATIN[letters]
end

local sign, sum = GREETING, 0
for _ = 1, tonumber(arg[1]) do
    local first = bytes_in(sign, 1)
    sign = sign:sub(first + 1) .. sign:sub(1, first)
    local shown = sign:sub(1, bytes_in(sign, 48)):gsub(CHARACTER, latin_for)
    local found = shown:find("š", 1, true)
    sum = tobit(sum * 31 + length(shown) + (found and length(shown:sub(1, found - 1)) or -1))
end
print("unicode " .. sum)
