default
{
    state_entry()
    {
        key owner = llGetOwner();
        string long = "x";
        while (llStringLength(long) < 512) long += long;
        llListen(-7, "", owner, "");
        llDialog(owner, "", [], -7);
        llDialog(owner, long, [], -7);
        llDialog(owner, "?", llCSV2List("1,2,3,4,5,6,7,8,9,10,11,12,13"), -7);
        llDialog(owner, "?", [llGetSubString(long, 0, 24)], -7);
        llDialog(owner, "?", [""], -7);
        llDialog(owner, "?", ["One", 2], -7);
        llTextBox(owner, "", -7);
        llDialog(owner, "Ready?", [], -7);
    }
    listen(integer channel, string name, key id, string text)
    {
        llOwnerSay(name + ": " + text);
        if (text == "OK") llTextBox(id, "Say more", channel);
    }
    touch_start(integer count)
    {
        llMapDestination("Sandbox", <1, 2, 3>, ZERO_VECTOR);
        llLoadURL(llDetectedKey(0), "Read this", "https://example.org/");
    }
}
