create(string name, string value)
{
    llCreateKeyValue(name, value);
}

read(string name)
{
    llReadKeyValue(name);
}

update(string name, string value, integer checked, string old)
{
    llUpdateKeyValue(name, value, checked, old);
}

delete(string name)
{
    llDeleteKeyValue(name);
}

count()
{
    llKeyCountKeyValue();
}

names(integer first, integer most)
{
    llKeysKeyValue(first, most);
}

size()
{
    llDataSizeKeyValue();
}

string filler(integer length)
{
    string text = "x";
    while (llStringLength(text) < length) text += text;
    return llGetSubString(text, 0, length - 1);
}

create_long(integer name, integer value)
{
    llCreateKeyValue(filler(name), filler(value));
}

default
{
    dataserver(key request, string data)
    {
        llSay(0, data);
    }
}
