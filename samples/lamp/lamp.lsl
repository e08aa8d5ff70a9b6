// The base of a lamp. It turns the bulb on for the switch, and off once the room is empty.
integer TOGGLE = 1;
integer SHINE = 2;
float ROOM = 8.0;

integer lit;

shine(integer on)
{
    lit = on;
    llMessageLinked(LINK_ALL_CHILDREN, SHINE, (string)on, NULL_KEY);
    if (on) llSensorRepeat("", NULL_KEY, AGENT, ROOM, PI, 10.0);
    else llSensorRemove();
}

default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (number == TOGGLE) shine(!lit);
    }

    no_sensor()
    {
        shine(FALSE);
    }
}
