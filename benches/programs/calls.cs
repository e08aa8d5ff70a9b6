// Port of calls.lsl. Argument: REPEAT.
static class Calls
{
    static int min(int a, int b) { if (a < b) return a; return b; }
    static int max(int a, int b) { if (a > b) return a; return b; }
    static int clamp(int n, int low, int high) { return min(max(n, low), high); }
    static int distance(int a, int b) { return System.Math.Abs(a - b); }
    static int mix(int hash, int n) { return (hash * 33) ^ n; }
    static int isOdd(int n) { return n & 1; }

    static void Main(string[] args)
    {
        int repeat = int.Parse(args[0]);
        int hash = 5381;
        for (int r = 0; r < repeat; ++r)
            for (int i = 0; i < 1000; ++i) {
                hash = mix(hash, clamp(distance(i, r & 511), 10, 400));
                if (isOdd(i) != 0) hash = mix(hash, r);
            }
        System.Console.WriteLine("calls " + (hash));
    }
}
