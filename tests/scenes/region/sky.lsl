is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

near(vector got, vector wanted) { is([llVecDist(got, wanted) < 0.001], [TRUE]); }
default
{
    state_entry()
    {
        is([llGetDayLength(), llGetRegionDayLength()], [14400, 14400]);
        vector wind = llWind(ZERO_VECTOR);
        is([wind.z, llVecMag(wind) > 1, llWind(<100, 0, 0>) != wind], [0.0, TRUE, TRUE]);
        llSleep(3600);
        near(llGetSunDirection(), <1, 0, 0>);
        near(llGetMoonDirection(), <-1, 0, 0>);
        llSleep(3600);
        near(llGetRegionSunDirection(), <0, 0, 1>);
        near(llGetRegionMoonDirection(), <0, 0, -1>);
        is([llGetTimeOfDay(), llGetRegionTimeOfDay(), llGetGMTclock(), llGetWallclock()], [7200.0, 7200.0, 50400.0, 21600.0]);
        is([llGetDate(), llGetTimestamp(), llGetUnixTime()], ["2025-01-01", "2025-01-01T14:00:00.000000Z", 1735740000]);
        is([llGetSimulatorHostname()], [llGetEnv("simulator_hostname")]);
        llOwnerSay("done");
    }
}
