list find(string name, string pattern, integer skipped, integer most)
{
    return llFindNotecardTextSync(name, pattern, skipped, most, []);
}

integer is_nak(string name)
{
    return llList2String(find(name, "a", 0, 0), 0) == NAK;
}

integer listed(string pattern)
{
    return llGetListLength(find("Long", pattern, 0, 100));
}

count(string name, string pattern)
{
    llFindNotecardTextCount(name, pattern, []);
}

locate(string name)
{
    llRequestInventoryData(name);
}

default
{
    dataserver(key request, string data)
    {
        llOwnerSay(data);
    }
}
