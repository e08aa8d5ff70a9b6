// Port of queens.lsl. Argument: REPEAT.
static class Queens
{
    static int size, columns, rising, falling;

    static bool is_free(int row, int column)
    {
        return ((columns & (1 << column)) | (rising & (1 << (row + column))) | (falling & (1 << (row - column + size)))) == 0;
    }

    static void toggle(int row, int column)
    {
        columns ^= 1 << column;
        rising ^= 1 << (row + column);
        falling ^= 1 << (row - column + size);
    }

    static int place(int row)
    {
        if (row == size) return 1;
        int ways = 0;
        for (int column = 0; column < size; ++column) {
            if (is_free(row, column)) {
                toggle(row, column);
                ways += place(row + 1);
                toggle(row, column);
            }
        }
        return ways;
    }

    static void Main(string[] args)
    {
        int repeat = int.Parse(args[0]);
        int sum = 0;
        for (int r = 0; r < repeat; ++r) {
            size = 8 + r % 3;
            sum += place(0);
        }
        System.Console.WriteLine("queens " + sum);
    }
}
