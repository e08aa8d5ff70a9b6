// Packs records as scripts do for link messages, and unpacks them: joins, splits, and casts of numbers and vectors.
integer REPEAT = 20000;

list POSES = ["Sit", "Lounge", "Cross legs", "Lean back", "Nap"];
string SITTER = "a2e76fcd-9360-4f6d-a924-000000000003";
integer gSum;

string pack(integer n)
{
    vector offset = <(n % 9) * 0.25, (n % 7 + 1) * -0.5, 1.125>;
    string options = llList2CSV(["speed=" + (string)(n % 4), "loop=1", "priority=" + (string)(n % 6)]);
    return llDumpList2String(["POSE", n, llList2String(POSES, n % 5), "", offset, (n % 16) * 0.125, SITTER, options], "|");
}

string relay(string message)
{
    list fields = llParseStringKeepNulls(message, ["|"], []);
    vector offset = (vector)llList2String(fields, 4);
    gSum = gSum * 31 + (integer)llList2String(fields, 1);
    gSum += (integer)(8.0 * (offset.x + offset.y + offset.z + (float)llList2String(fields, 5)));
    list options = llCSV2List(llList2String(fields, 7));
    integer i;
    for (i = 0; i < llGetListLength(options); ++i)
    {
        list pair = llParseString2List(llList2String(options, i), ["="], []);
        if (llList2String(pair, 0) != "loop") gSum += llList2Integer(pair, 1);
    }
    return llDumpList2String(["PLAY"] + llList2List(fields, 2, 6), "^");
}

default
{
    state_entry()
    {
        integer r;
        for (r = 0; r < REPEAT; ++r)
        {
            string reply = relay(pack(r));
            gSum += llStringLength(reply);
        }
        llOwnerSay("messages " + (string)gSum);
    }
}
