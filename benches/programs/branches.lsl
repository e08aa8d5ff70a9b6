// A chain of `if`s, which is how LSL spells `switch`.
integer REPEAT = 6000;

default
{
    state_entry()
    {
        integer a = 1;
        integer b = 2;
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
            for (i = 0; i < 1000; ++i)
            {
                integer order = (i * 7 + r) % 12;
                if (order == 0) a += b;
                else if (order == 1) b = b ^ a;
                else if (order == 2) a -= i;
                else if (order == 3) b = b << 1 | 1;
                else if (order == 4) a = ~a;
                else if (order == 5 || order == 6) b += order;
                else if (order == 7) a = a >> 2;
                else if (order == 8) b -= r;
                else if (order > 9 && i < 500) a += 3;
                else b = -b;
            }
        llOwnerSay("branches " + (string)(a ^ b));
    }
}
