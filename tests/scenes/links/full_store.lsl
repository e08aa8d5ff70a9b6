default
{
    state_entry()
    {
        string value;
        while (llStringLength(value) < 1000) value += "0123456789";
        integer count;
        integer code;
        while (!(code = llLinksetDataWrite("k" + (string)count, value))) ++count;
        llOwnerSay((string)count + " " + (string)code);
    }
}
