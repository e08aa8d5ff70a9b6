// Builds messages, takes them apart, and dispatches on their first word.
integer REPEAT = 200;

list COMMANDS = ["move", "rename", "COLOUR", "ping", "score"];
list names;
integer total;

handle(string message)
{
    list parts = llParseString2List(message, ["|"], []);
    string command = llToLower(llList2String(parts, 0));
    if (command == "move") total += (integer)llList2String(parts, 1) - (integer)llList2String(parts, 2);
    else if (command == "rename")
    {
        string name = llStringTrim(llList2String(parts, 3), STRING_TRIM);
        if (llListFindList(names, [name]) < 0) names += name;
    }
    else if (command == "colour") total += llStringLength(llDumpList2String(llList2List(parts, 1, -1), ", "));
    else if (command == "ping") ++total;
    else total += llGetListLength(parts);
}

default
{
    state_entry()
    {
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
        {
            names = [];
            for (i = 0; i < 500; ++i)
                handle(llList2String(COMMANDS, i % 5) + "|" + (string)(i * r) + "|" + (string)i + "| guest " + (string)(i % 13));
            total += llGetListLength(names);
        }
        llOwnerSay("parsing " + (string)total);
    }
}
