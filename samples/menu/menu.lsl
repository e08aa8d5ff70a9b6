// Offers the colours in a notecard as a menu. Each line is: name = <red, green, blue>
string CARD = "Colours";
integer CHANNEL = -7301;
float PATIENCE = 30.0;

list names;
list colours;
integer line;
key query;
integer handle;

close_menu()
{
    llListenRemove(handle);
    llSetTimerEvent(0.0);
}

default
{
    state_entry()
    {
        query = llGetNotecardLine(CARD, line);
    }

    dataserver(key id, string text)
    {
        if (id != query) return;
        if (text == EOF) state ready;
        list parts = llParseString2List(text, ["="], []);
        if (llGetListLength(parts) == 2 && llGetSubString(text, 0, 0) != "#")
        {
            names += llStringTrim(llList2String(parts, 0), STRING_TRIM);
            colours += (vector)llStringTrim(llList2String(parts, 1), STRING_TRIM);
        }
        query = llGetNotecardLine(CARD, ++line);
    }
}

state ready
{
    state_entry()
    {
        llOwnerSay("Ready, with " + (string)llGetListLength(names) + " colours.");
    }

    touch_end(integer count)
    {
        close_menu();
        handle = llListen(CHANNEL, "", llDetectedKey(0), "");
        llSetTimerEvent(PATIENCE);
        llDialog(llDetectedKey(0), "Choose a colour.", names, CHANNEL);
    }

    listen(integer channel, string name, key id, string choice)
    {
        close_menu();
        integer index = llListFindList(names, [choice]);
        if (index >= 0) llSetColor(llList2Vector(colours, index), ALL_SIDES);
    }

    timer()
    {
        close_menu();
    }

    changed(integer what)
    {
        if (what & CHANGED_INVENTORY) llResetScript();
    }
}
