// A character with one of the five errands, or a fighter. Armour is slow to halve a blow.

list updates;

start(integer errand, key target)
{
    vector here = llGetPos();
    llCreateCharacter([CHARACTER_DESIRED_SPEED, 2, CHARACTER_RADIUS, 0.5]);
    if (errand == 0) llNavigateTo(here + <12, 0, 0>, []);
    if (errand == 1) llPursue(target, [PURSUIT_OFFSET, <-2, 0, 0>]);
    if (errand == 2) llEvade(target, []);
    if (errand == 3) llWanderWithin(here, <9, 9, 1>, []);
    if (errand == 4) llPatrolPoints([here + <10, 0, 0>, here], []);
}

strike(key target, float amount) { llDamage(target, amount, DAMAGE_TYPE_FIRE); }
float health(key target) { return llGetHealth(target); }

default
{
    path_update(integer type, list reserved)
    {
        updates += type;
    }

    on_damage(integer count)
    {
        llSleep(0.8);
        llAdjustDamage(0, llList2Float(llDetectedDamage(0), 0) / 2);
    }
}
