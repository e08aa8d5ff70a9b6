// Drops its wearer, and says how high a ray from above finds her.
default
{
    state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_TRIGGER_ANIMATION); }
    link_message(integer sender, integer number, string order, key id)
    {
        if (order == "limp") lslvmSetRagdoll(number);
        if (order == "probe")
        {
            list hit = llCastRay(llGetPos() + <0, 0, 3>, llGetPos(), [RC_REJECT_TYPES, RC_REJECT_LAND]);
            vector place = llList2Vector(hit, 1);
            llOwnerSay(llKey2Name(llList2Key(hit, 0)) + " under " + (string)llCeil(place.z * 2));
        }
    }
}
