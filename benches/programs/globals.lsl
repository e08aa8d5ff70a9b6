// State that is kept in globals, as most scripts keep it: a queue, a thermostat and their totals.
integer REPEAT = 2000;

integer seed = 7;
integer waiting;
integer served;
integer longest;
integer heating;
integer switches;
float warmth = 16.0;

step()
{
    seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF;
    waiting += (seed >> 16) & 3;
    if (waiting >= 2) { waiting -= 2; served += 2; }
    if (waiting > longest) longest = waiting;
    if (heating) warmth += 0.25;
    else warmth -= 0.125;
    if (heating != (warmth < 18.0 + 4.0 * heating)) { heating = !heating; ++switches; }
}

default
{
    state_entry()
    {
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
            for (i = 0; i < 1000; ++i) step();
        llOwnerSay("globals " + (string)(served + longest + switches));
    }
}
