-- Port of physics.lsl for LuaJIT. Argument: REPEAT.
local sqrt = math.sqrt

local sum = 0
for r = 0, tonumber(arg[1]) - 1 do
    local ax, ay, az, px, py, pz, vx, vy, vz = r % 5 + 1, 3, 20, 1, 2, 10, 0.5, 0, 0
    for _ = 1, 1000 do
        local dx, dy, dz = ax - px, ay - py, az - pz
        local distance = sqrt(dx * dx + dy * dy + dz * dz)
        local inverse, force, drag = 1 / distance, 4 * (distance - 1), 1 + sqrt(vx * vx + vy * vy + vz * vz)
        vx = vx + (dx * inverse * force - vx * drag) * 0.03125
        vy = vy + (dy * inverse * force - vy * drag) * 0.03125
        vz = vz + (-8 + dz * inverse * force - vz * drag) * 0.03125
        px, py, pz = px + vx * 0.03125, py + vy * 0.03125, pz + vz * 0.03125
    end
    sum = sum + math.floor(math.abs(px) + sqrt(pz - 1) + 0.5)
end
print("physics " .. sum)
