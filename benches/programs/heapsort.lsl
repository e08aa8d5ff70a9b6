// Heapsort on a global list, through helpers that read and exchange its items.
integer REPEAT = 4000;

list gItems;
integer gSeed = 99;

integer random(integer below)
{
    gSeed = (gSeed * 75 + 74) % 65537;
    return gSeed % below;
}

swap(integer a, integer b)
{
    integer first = llList2Integer(gItems, a);
    gItems = llListReplaceList(gItems, [llList2Integer(gItems, b)], a, a);
    gItems = llListReplaceList(gItems, [first], b, b);
}

siftDown(integer root, integer end)
{
    integer child;
    while ((child = 2 * root + 1) < end)
    {
        if (child + 1 < end)
        {
            if (llList2Integer(gItems, child) < llList2Integer(gItems, child + 1)) ++child;
        }
        if (llList2Integer(gItems, root) >= llList2Integer(gItems, child)) return;
        swap(root, child);
        root = child;
    }
}

sort()
{
    integer count = llGetListLength(gItems);
    integer i;
    for (i = count / 2 - 1; i >= 0; --i) siftDown(i, count);
    for (i = count - 1; i > 0; --i)
    {
        swap(0, i);
        siftDown(0, i);
    }
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
        {
            gItems = [];
            while (llGetListLength(gItems) < 120) gItems += [random(1000)];
            sort();
            for (i = 0; i < llGetListLength(gItems); ++i) sum = sum * 31 + llList2Integer(gItems, i);
        }
        llOwnerSay("heapsort " + (string)sum);
    }
}
