// Port of physics.lsl. Argument: REPEAT.
static class Physics
{
    static float length(float x, float y, float z) { return (float)System.Math.Sqrt(x * x + y * y + z * z); }

    static void Main(string[] args)
    {
        int repeat = int.Parse(args[0]);
        int sum = 0;
        for (int r = 0; r < repeat; ++r) {
            float ax = r % 5 + 1, ay = 3, az = 20, px = 1, py = 2, pz = 10, vx = 0.5f, vy = 0, vz = 0;
            for (int i = 0; i < 1000; ++i) {
                float dx = ax - px, dy = ay - py, dz = az - pz, distance = length(dx, dy, dz);
                float inverse = 1 / distance, force = 4 * (distance - 1), drag = 1 + length(vx, vy, vz);
                vx += (dx * inverse * force - vx * drag) * 0.03125f;
                vy += (dy * inverse * force - vy * drag) * 0.03125f;
                vz += (-8 + dz * inverse * force - vz * drag) * 0.03125f;
                px += vx * 0.03125f;
                py += vy * 0.03125f;
                pz += vz * 0.03125f;
            }
            sum += (int)(System.Math.Abs(px) + (float)System.Math.Sqrt(pz - 1) + 0.5f);
        }
        System.Console.WriteLine("physics " + (sum));
    }
}
