is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    state_entry()
    {
        vector here = llGetPos();
        if (llGetLandOwnerAt(here) != llGetOwner()) return;
        is([llGetRegionName(), llGetEnv("region_name"), llGetEnv("shout_range"), llGetEnv("REGION_NAME")], ["Mauve", "Mauve", "100", ""]);
        is([llGetRegionCorner(), llGetRegionFPS(), llGetRegionTimeDilation(), llWater(ZERO_VECTOR)], [<256000, 256000, 0>, 45.0, 1.0, 18.0]);
        is(llGetParcelDetails(here, [PARCEL_DETAILS_AREA, PARCEL_DETAILS_OWNER, PARCEL_DETAILS_FLAGS, 99]), [65536, llGetOwner(), llGetParcelFlags(here)]);
        is([llGetParcelMaxPrims(here, TRUE), llGetParcelPrimCount(here, PARCEL_COUNT_TOTAL, FALSE), llGetParcelPrimCount(here, PARCEL_COUNT_OTHER, FALSE)], [15000, 2, 1]);
        is([llOverMyLand(llGetKey()), llOverMyLand(NULL_KEY), llRequestSimulatorData("Mauve", 99)], [TRUE, FALSE, NULL_KEY]);
        llRequestSimulatorData("mauve", DATA_SIM_POS);
        llRequestSimulatorData("Nowhere", DATA_SIM_STATUS);
    }
    dataserver(key request, string data) { llOwnerSay(data); }
    link_message(integer sender, integer number, string text, key visitor)
    {
        llSetParcelMusicURL("http://example.org/radio");
        is([llGetParcelMusicURL() != ""], [llOverMyLand(visitor)]);
        llAddToLandPassList(visitor, 1);
        llRemoveFromLandPassList(visitor);
        llResetLandPassList();
        llAddToLandBanList(visitor, 0);
        llRemoveFromLandBanList(visitor);
        llResetLandBanList();
        llEjectFromLand(visitor);
        llSleep(1);
        llTeleportAgentHome(visitor);
    }
}
