-- Port of heapsort.lsl for LuaJIT. Argument: REPEAT.
local tobit = bit.tobit
local seed = 99

---@param below integer
---@return integer
local function random(below)
    seed = (seed * 75 + 74) % 65537
    return seed % below
end

---@param items integer[]
---@param root integer
---@param last integer
local function sift_down(items, root, last)
    while 2 * root <= last do
        local child = 2 * root
        if child < last and items[child] < items[child + 1] then child = child + 1 end
        if items[root] >= items[child] then return end
        items[root], items[child] = items[child], items[root]
        root = child
    end
end

---@param items integer[]
local function sort(items)
    for i = math.floor(#items / 2), 1, -1 do sift_down(items, i, #items) end
    for i = #items, 2, -1 do
        items[1], items[i] = items[i], items[1]
        sift_down(items, 1, i - 1)
    end
end

local sum = 0
for _ = 1, tonumber(arg[1]) do
    local items = {}
    for i = 1, 120 do items[i] = random(1000) end
    sort(items)
    for i = 1, #items do sum = tobit(sum * 31 + items[i]) end
end
print("heapsort " .. sum)
