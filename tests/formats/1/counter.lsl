list things = [0.5, "a", <1, 2, 3>];

string describe(integer n, string joint) {
    string text = (string)n + joint + "[" + llDumpList2String(things, ", ") + "]";
    if (n > 1) llSleep(1);
    return text;
}

default {
    state_entry() {
        integer n;
        while (n < 6) llOwnerSay(describe(++n, " of "));
    }
    touch_start(integer count) { llOwnerSay("touched " + (string)count); }
}
