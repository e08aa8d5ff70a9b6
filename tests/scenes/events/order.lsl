list log;
default
{
    state_entry()
    {
        llListen(0, "", NULL_KEY, "");
        llSetColor(<1, 0, 0>, ALL_SIDES);
        llSetScale(<1, 1, 1>);
        llSensorRepeat("", NULL_KEY, AGENT, 10, PI, 0.2);
        llSetTimerEvent(0.3);
        llSleep(3);
        llSetTimerEvent(1000);
        llSensorRemove();
    }
    changed(integer bits) { log += "changed " + (string)bits; }
    touch_start(integer count) { log += "touch_start " + (string)count; }
    touch_end(integer count) { log += "touch_end " + (string)count; }
    sensor(integer count) { log += "sensor"; }
    timer() { log += "timer"; }
    listen(integer channel, string name, key id, string text) { log += text; }
    link_message(integer sender, integer number, string text, key id) { log += text; }
}
