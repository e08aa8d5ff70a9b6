// Many small calls, some of them nested.
integer REPEAT = 6000;

integer min(integer a, integer b) { if (a < b) return a; return b; }
integer max(integer a, integer b) { if (a > b) return a; return b; }
integer clamp(integer n, integer low, integer high) { return min(max(n, low), high); }
integer distance(integer a, integer b) { return llAbs(a - b); }
integer mix(integer hash, integer n) { return (hash * 33) ^ n; }
integer isOdd(integer n) { return n & 1; }

default
{
    state_entry()
    {
        integer hash = 5381;
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
            for (i = 0; i < 1000; ++i)
            {
                hash = mix(hash, clamp(distance(i, r & 511), 10, 400));
                if (isOdd(i)) hash = mix(hash, r);
            }
        llOwnerSay("calls " + (string)hash);
    }
}
