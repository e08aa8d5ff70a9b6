// Deals damage, and reads what comes of it.

strike(key target, float amount) { llDamage(target, amount, DAMAGE_TYPE_SLASHING); }
flurry(key target, integer count) { while (count--) llDamage(target, 1, DAMAGE_TYPE_GENERIC); }
float health(key target) { return llGetHealth(target); }
list details(key target) { return llGetObjectDetails(target, [OBJECT_HEALTH, OBJECT_DAMAGE]); }
arm(float amount) { llSetDamage(amount); }
set(list rules) { llSetLinkPrimitiveParamsFast(LINK_THIS, rules); }
adjust() { llAdjustDamage(0, 0); }
look() { llSensor("", NULL_KEY, DAMAGEABLE, 20, PI); }
integer is_unsafe() { return (llGetParcelFlags(llGetPos()) & PARCEL_FLAG_ALLOW_DAMAGE) != 0; }

default
{
    state_entry()
    {
        llListen(COMBAT_CHANNEL, "", COMBAT_LOG_ID, "");
    }

    listen(integer channel, string name, key id, string text)
    {
        string entry = llJsonGetValue(text, [0]);
        llOwnerSay(llList2CSV([llJsonGetValue(entry, ["event"]), llKey2Name(llJsonGetValue(entry, ["target"])),
            (integer)llJsonGetValue(entry, ["damage"]), (integer)llJsonGetValue(entry, ["initial"])]));
    }

    sensor(integer count)
    {
        llOwnerSay(llList2CSV([count, llDetectedName(0), llDetectedType(0) & DAMAGEABLE]));
    }
}
