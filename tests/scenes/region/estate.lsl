integer manage(integer action, key who)
{
    return llManageEstateAccess(action, who);
}

integer sell(integer for_sale, list terms)
{
    return llSetParcelForSale(for_sale, terms);
}

integer landscape()
{
    llModifyLand(LAND_RAISE, 1);
    return llSetGroundTexture([TERRAIN_PBR_ROTATION_1, 2]);
}

list owners()
{
    return llGetParcelPrimOwners(llGetPos());
}

integer return_these(list keys)
{
    return llReturnObjectsByID(keys);
}

integer return_all(key who, integer scope)
{
    return llReturnObjectsByOwner(who, scope);
}

play(list commands)
{
    llParcelMediaCommandList(commands);
}

list media(list codes)
{
    return llParcelMediaQuery(codes);
}

float statistic(integer code)
{
    return llGetSimStats(code);
}

list ground()
{
    return [llGroundSlope(ZERO_VECTOR), llGroundContour(ZERO_VECTOR)];
}

integer danger(vector place)
{
    return llScriptDanger(place);
}

default
{
    touch_start(integer count)
    {
        llRequestPermissions(llDetectedKey(0), PERMISSION_RETURN_OBJECTS | PERMISSION_PRIVILEGED_LAND_ACCESS);
    }
}
