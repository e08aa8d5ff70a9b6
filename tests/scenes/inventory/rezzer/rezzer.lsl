is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

integer step;
default
{
    state_entry()
    {
        is([llGetNumberOfPrims(), llGetInventoryType("Ball")], [1, INVENTORY_OBJECT]);
        llRezObject("Nope", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0);
        llRezObject("Ball", llGetPos() + <11, 0, 0>, ZERO_VECTOR, ZERO_ROTATION, 0);
    }
    link_message(integer sender, integer number, string text, key id)
    {
        step = number;
        if (step == 1) llRezAtRoot("Ball", <130, 128, 25>, ZERO_VECTOR, ZERO_ROTATION, 7);
        if (step == 2) llRezObject("Ball", <130, 128, 25>, ZERO_VECTOR, ZERO_ROTATION, 8);
        if (step == 3) llRezObjectWithParams("Ball",
            [REZ_PARAM, 9, REZ_VEL, ZERO_VECTOR, 0, 0, REZ_POS, <0, 0, 2>, TRUE, TRUE, REZ_PARAM_STRING, "hello", REZ_FLAGS, REZ_FLAG_TEMP]);
    }
    object_rez(key child)
    {
        if (step == 1) llSensor("", child, SCRIPTED, 10, PI);
        if (step == 2) is([llDerezObject(child, DEREZ_DIE), llDerezObject(child, DEREZ_DIE)], [TRUE, FALSE]);
    }
    sensor(integer count) { llOwnerSay("object_rez " + llDetectedName(0) + ", rezzed by " + llKey2Name(llDetectedRezzer(0))); }
}
