// Port of followers.lsl. Argument: REPEAT.
struct Vec
{
    public float x, y, z;
    public Vec(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    public float Length() { return (float)System.Math.Sqrt(x * x + y * y + z * z); }
    public static Vec operator +(Vec a, Vec b) { return new Vec(a.x + b.x, a.y + b.y, a.z + b.z); }
    public static Vec operator -(Vec a, Vec b) { return new Vec(a.x - b.x, a.y - b.y, a.z - b.z); }
    public static Vec operator *(Vec a, float f) { return new Vec(a.x * f, a.y * f, a.z * f); }
}

static class Followers
{
    const float STEP = 0.125f;
    static Vec dog_pos, dog_vel, cat_pos, cat_vel;

    static Vec limit(Vec v, float most)
    {
        float length = v.Length();
        return length > most ? v * (most / length) : v;
    }

    static Vec steer(Vec pos, Vec vel, Vec goal)
    {
        Vec wanted = limit((goal - pos) * 0.5f, 3);
        return vel + limit(wanted - vel, 2) * STEP;
    }

    static void step(Vec target)
    {
        dog_vel = steer(dog_pos, dog_vel, target);
        cat_vel = steer(cat_pos, cat_vel, dog_pos + new Vec(2, 1, 3));
        dog_pos += dog_vel * STEP;
        cat_pos += cat_vel * STEP;
    }

    static void Main(string[] args)
    {
        int repeat = int.Parse(args[0]);
        int sum = 0;
        for (int r = 0; r < repeat; ++r) {
            Vec target = new Vec(10 + r % 7 * 5, 20 + r % 5 * 6, 22 + r % 3);
            for (int i = 0; i < 400; ++i) step(target);
            sum = sum * 31 + (int)(cat_pos.x + cat_pos.y + cat_pos.z + 0.5f);
        }
        System.Console.WriteLine("followers " + sum);
    }
}
