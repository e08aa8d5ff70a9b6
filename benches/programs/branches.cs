// Port of branches.lsl. Argument: REPEAT.
static class Branches
{
    static void Main(string[] args)
    {
        int repeat = int.Parse(args[0]);
        int a = 1, b = 2;
        for (int r = 0; r < repeat; ++r)
            for (int i = 0; i < 1000; ++i) {
                int order = (i * 7 + r) % 12;
                if (order == 0) a += b;
                else if (order == 1) b ^= a;
                else if (order == 2) a -= i;
                else if (order == 3) b = b << 1 | 1;
                else if (order == 4) a = ~a;
                else if (order == 5 || order == 6) b += order;
                else if (order == 7) a = a >> 2;
                else if (order == 8) b -= r;
                else if (order > 9 && i < 500) a += 3;
                else b = -b;
            }
        System.Console.WriteLine("branches " + (a ^ b));
    }
}
