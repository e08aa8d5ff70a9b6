default
{
    link_message(integer sender, integer kinds, string text, key id) { llSensor("", "", kinds, 10, PI); }
    sensor(integer count)
    {
        string name = llDetectedName(0);
        llSensorRemove();
        llOwnerSay(name + ", then " + (string)llDetectedKey(0));
    }
    no_sensor() { llOwnerSay("nobody"); }
}
