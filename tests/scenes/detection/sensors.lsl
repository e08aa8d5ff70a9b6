default
{
    link_message(integer sender, integer mask, string text, key id)
    {
        list parts = llCSV2List(text);
        llSensor(llList2String(parts, 2), NULL_KEY, mask, llList2Float(parts, 0), llList2Float(parts, 1));
    }
    touch_start(integer count) { llSensorRepeat("", llDetectedKey(0), AGENT | ACTIVE, 10, PI, 1); }
    sensor(integer count)
    {
        string names;
        integer index;
        for (; index < count; ++index) names += llDetectedName(index) + " ";
        llOwnerSay(names);
    }
    no_sensor() { llOwnerSay("nothing"); }
}
