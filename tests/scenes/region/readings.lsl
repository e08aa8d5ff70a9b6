is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

faces(rotation turn, vector direction) { is([llVecDist(llRot2Fwd(turn), direction) < 0.001], [TRUE]); }

default
{
    state_entry()
    {
        is([llGetEnv("region_product_sku") != "", llGetEnv("agent_reserved") != ""], [TRUE, TRUE]);
        is([llGetEnv("allow_damage_adjust"), llGetEnv("damage_limit"), llGetEnv("restrict_pushobject")], ["1", "0", ""]);
        is([llGetRegionFlags()], [REGION_FLAG_ALLOW_DIRECT_TELEPORT]);
        is([llEdgeOfWorld(llGetPos(), <1, 0, 0>), llEdgeOfWorld(llGetPos(), ZERO_VECTOR), llEdgeOfWorld(<-10, 50, 25>, <-1, 0, 0>)], [1, 1, 0]);
        is([llGetListLength(llGetParcelDetails(llGetPos(), [PARCEL_DETAILS_ID, 99, PARCEL_DETAILS_OWNER]))], [1]);

        is([llGetDayOffset(), llGetRegionDayOffset()], [57600, 57600]);
        llSleep(7800);
        faces(llGetSunRotation(), llGetSunDirection());
        faces(llGetRegionSunRotation(), llGetRegionSunDirection());
        faces(llGetMoonRotation(), llGetMoonDirection());
        faces(llGetRegionMoonRotation(), llGetRegionMoonDirection());

        key unknown = "11111111-2222-3333-4444-555555555555";
        is(llGetExperienceDetails(NULL_KEY), []);
        is(llGetExperienceDetails(unknown), ["", NULL_KEY, unknown, 7, "invalid experience", NULL_KEY]);
        is([llSitOnLink(llGetOwner(), LINK_THIS), llSitOnLink(NULL_KEY, 2)], [-1, -1]);
        llRequestSimulatorData("", DATA_SIM_STATUS);
    }
    dataserver(key request, string data) { llOwnerSay(data); }
}
