// The sieve of Eratosthenes, in a list that is used as an array of flags.
integer REPEAT = 20000;

integer countPrimes(integer limit)
{
    list flags;
    integer i;
    for (i = 0; i <= limit; ++i) flags += TRUE;
    integer count;
    for (i = 2; i < llGetListLength(flags); ++i)
    {
        if (llList2Integer(flags, i))
        {
            ++count;
            integer multiple;
            for (multiple = i * i; multiple <= limit; multiple += i)
                flags = llListReplaceList(flags, [FALSE], multiple, multiple);
        }
    }
    return count;
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        for (r = 0; r < REPEAT; ++r) sum = sum * 31 + countPrimes(200 + r % 50);
        llOwnerSay("sieve " + (string)sum);
    }
}
