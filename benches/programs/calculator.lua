-- Port of calculator.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit
local source, at, token, width = "", 1, "", 0

---@param char string
---@return boolean
local function is_digit(char) return char >= "0" and char <= "9" end

---@param char string
---@return boolean
local function is_letter(char) return char >= "a" and char <= "z" end

---@return string
local function peek() return source:sub(at, at) end

local function advance()
    while peek() == " " do at = at + 1 end
    local start, first = at, peek()
    at = at + 1
    if is_digit(first) then
        while is_digit(peek()) do at = at + 1 end
    elseif is_letter(first) then
        while is_letter(peek()) do at = at + 1 end
    end
    token = source:sub(start, at - 1)
end

---@type fun(): number
local expression

---@return number
local function factor()
    local first = token
    advance()
    if first == "-" then return -factor() end
    if first == "(" then
        local value = expression()
        advance()
        return value
    end
    if first == "width" then return width end
    if first == "height" then return 24 end
    return tonumber(first) or 0
end

---@return number
local function term()
    local value = factor()
    while token == "*" do
        advance()
        value = value * factor()
    end
    return value
end

function expression()
    local value = term()
    while token == "+" or token == "-" do
        local sign = token
        advance()
        if sign == "+" then value = value + term() else value = value - term() end
    end
    return value
end

---@param formula string
---@return number
local function evaluate(formula)
    source, at = formula, 1
    advance()
    return expression()
end

local sum = 0
for r = 0, tonumber(arg[1]) - 1 do
    width = r % 97
    sum = tobit(sum * 31 + evaluate("2 * (width + height) - " .. r .. " + -(width * 13 - 250) * (height + 1024)"))
end
print("calculator " .. sum)
