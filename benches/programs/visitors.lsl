// A strided table of [name, visits, last seen]: look up, update, insert, expire, and list the first names in order.
integer REPEAT = 4000;

integer STRIDE = 3;
list gVisitors;
integer gSeed = 31;

integer random(integer below)
{
    gSeed = (gSeed * 75 + 74) % 65537;
    return gSeed % below;
}

arrive(string name, integer now)
{
    integer at = llListFindList(gVisitors, [name]);
    if (~at) gVisitors = llListReplaceList(gVisitors, [llList2Integer(gVisitors, at + 1) + 1, now], at + 1, at + 2);
    else gVisitors = [name, 1, now] + gVisitors;
}

expire(integer before)
{
    integer i = llGetListLength(gVisitors);
    while ((i -= STRIDE) >= 0)
    {
        if (llList2Integer(gVisitors, i + 2) < before) gVisitors = llDeleteSubList(gVisitors, i, i + STRIDE - 1);
    }
}

string board()
{
    list names = llListSort(llList2ListStrided(gVisitors, 0, -1, STRIDE), 1, TRUE);
    return llDumpList2String(llList2List(names, 0, 4), "\n");
}

default
{
    state_entry()
    {
        integer now;
        integer sum;
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
        {
            for (i = 0; i < 40; ++i) arrive("Resident " + (string)random(60), ++now);
            expire(now - 50);
            sum = sum * 31 + llStringLength(board());
            for (i = 1; i < llGetListLength(gVisitors); i += STRIDE) sum += llList2Integer(gVisitors, i);
        }
        llOwnerSay("visitors " + (string)sum);
    }
}
