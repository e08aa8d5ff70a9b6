integer set(key avatar, list rules)
{
    return llSetAgentEnvironment(avatar, 1, rules);
}

integer replace(key avatar, string name)
{
    return llReplaceAgentEnvironment(avatar, 1, name);
}

default
{
    touch_start(integer count)
    {
        llRequestExperiencePermissions(llDetectedKey(0), "");
    }
}
