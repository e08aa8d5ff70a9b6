// Backtracking: counts the ways to place queens, with the attacked lines as bits of globals.
integer REPEAT = 60;

integer gSize;
integer gColumns;
integer gRising;
integer gFalling;

integer isFree(integer row, integer column)
{
    return !((gColumns & (1 << column)) | (gRising & (1 << (row + column))) | (gFalling & (1 << (row - column + gSize))));
}

toggle(integer row, integer column)
{
    gColumns = gColumns ^ (1 << column);
    gRising = gRising ^ (1 << (row + column));
    gFalling = gFalling ^ (1 << (row - column + gSize));
}

integer place(integer row)
{
    if (row == gSize) return 1;
    integer ways;
    integer column;
    for (column = 0; column < gSize; ++column)
    {
        if (isFree(row, column))
        {
            toggle(row, column);
            ways += place(row + 1);
            toggle(row, column);
        }
    }
    return ways;
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        for (r = 0; r < REPEAT; ++r)
        {
            gSize = 8 + r % 3;
            sum += place(0);
        }
        llOwnerSay("queens " + (string)sum);
    }
}
