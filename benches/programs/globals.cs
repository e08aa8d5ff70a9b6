// Port of globals.lsl. Argument: REPEAT.
static class Globals
{
    static int seed = 7, waiting, served, longest, heating, switches;
    static float warmth = 16;

    static void step()
    {
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF;
        waiting += (seed >> 16) & 3;
        if (waiting >= 2) { waiting -= 2; served += 2; }
        if (waiting > longest) longest = waiting;
        if (heating != 0) warmth += 0.25f;
        else warmth -= 0.125f;
        if (heating != (warmth < 18.0 + 4.0 * heating ? 1 : 0)) { heating = heating == 0 ? 1 : 0; ++switches; }
    }

    static void Main(string[] args)
    {
        int repeat = int.Parse(args[0]);
        for (int r = 0; r < repeat; ++r)
            for (int i = 0; i < 1000; ++i) step();
        System.Console.WriteLine("globals " + (served + longest + switches));
    }
}
