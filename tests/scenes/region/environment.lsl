list get(list codes)
{
    return llGetEnvironment(llGetPos(), codes);
}

integer set(list rules)
{
    return llSetEnvironment(<-1, -1, -1>, rules);
}

integer replace(string name, integer length, integer offset)
{
    return llReplaceEnvironment(<-1, -1, -1>, name, -1, length, offset);
}

list day()
{
    return [llGetDayLength(), llGetDayOffset(), (integer)llGetTimeOfDay() / 60];
}

vector sun()
{
    return llGetSunDirection();
}

default
{
    state_entry()
    {
    }
}
