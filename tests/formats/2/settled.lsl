default
{
    state_entry()
    {
        if (llGetRegionName() != "Sandbox") return;
        llCreateKeyValue("gold", "5");
        llReplaceEnvironment(<-1, -1, -1>, "", -1, 86400, 3600);
        llSetEnvironment(<-1, -1, -1>, [SKY_GAMMA, 2.0]);
        llParcelMediaCommandList([PARCEL_MEDIA_COMMAND_SIZE, 4, 3]);
    }

    link_message(integer link, integer number, string text, key id)
    {
        if (number == 1) llUpdateKeyValue("gold", "6", TRUE, "5");
        else if (number == 2) llReadKeyValue("gold");
        else
        {
            list land = [llGetDayLength(), llGetDayOffset()] + llGetEnvironment(llGetPos(), [SKY_GAMMA]);
            llOwnerSay(llList2CSV(land + llParcelMediaQuery([PARCEL_MEDIA_COMMAND_SIZE])));
        }
    }

    dataserver(key request, string data)
    {
        llSay(0, data);
    }
}
