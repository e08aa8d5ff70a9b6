// Compares two paths of vectors by dynamic time warping, with two rows of floats for the table.
// Every value is a small multiple of a power of two, so all results are exact.
integer REPEAT = 3000;

float FAR = 1000000.0;
integer gSeed = 5;

integer random(integer below)
{
    gSeed = (gSeed * 75 + 74) % 65537;
    return gSeed % below;
}

float least(float a, float b)
{
    if (a < b) return a;
    return b;
}

list randomPath(integer steps)
{
    list path;
    vector pos;
    while (steps--)
    {
        pos.x += (random(9) - 4) * 0.25;
        pos.y += (random(9) - 4) * 0.25;
        pos.z += (random(5) - 2) * 0.5;
        path += pos;
    }
    return path;
}

float difference(list drawn, list model)
{
    integer columns = llGetListLength(model);
    list above = [0.0];
    integer i;
    integer j;
    for (j = 0; j < columns; ++j) above += FAR;
    for (i = 0; i < llGetListLength(drawn); ++i)
    {
        vector point = llList2Vector(drawn, i);
        list row = [FAR];
        for (j = 0; j < columns; ++j)
        {
            vector gap = point - llList2Vector(model, j);
            float best = least(llList2Float(above, j), llList2Float(above, j + 1));
            row += [gap * gap + least(best, llList2Float(row, j))];
        }
        above = row;
    }
    return llList2Float(above, -1);
}

default
{
    state_entry()
    {
        list model = randomPath(40);
        integer sum;
        integer r;
        for (r = 0; r < REPEAT; ++r)
            sum = sum * 31 + (integer)(16.0 * difference(randomPath(30 + r % 10), model));
        llOwnerSay("gestures " + (string)sum);
    }
}
