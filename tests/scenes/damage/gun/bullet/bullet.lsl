default
{
    on_rez(integer damage)
    {
        if (damage) llSetDamage(damage);
    }

    collision_start(integer count)
    {
        llOwnerSay("bullet hit " + llDetectedName(0));
    }
}
