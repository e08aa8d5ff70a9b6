// Halves each blow.

float delay;

default
{
    on_damage(integer count)
    {
        llSleep(delay);
        while (count--) llAdjustDamage(count, llList2Float(llDetectedDamage(count), 0) / 2);
    }

    final_damage(integer count)
    {
        llOwnerSay(llDetectedName(0) + ": " + llList2CSV(llDetectedDamage(0) + llDetectedDamage(count)));
    }

    on_death()
    {
        llOwnerSay("died with " + (string)((integer)llGetHealth(llGetOwner())));
    }
}
