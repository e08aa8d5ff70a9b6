list reshaped()
{
    llSetPrimitiveParams([PRIM_FLEXIBLE, TRUE, 2, 0.3, 2.0, 0.0, 1.0, ZERO_VECTOR, PRIM_SLICE, <0.2, 0.8, 0>]);
    llSetPrimitiveParams([PRIM_TYPE, PRIM_TYPE_CYLINDER, 0, <0, 1, 0>, 0.0, ZERO_VECTOR, <1, 1, 0>, ZERO_VECTOR]);
    return llList2List(llGetPrimitiveParams([PRIM_SLICE, PRIM_FLEXIBLE]), 0, 1);
}

string detail(key id, integer code) { return (string)llGetObjectDetails(id, [code]); }

string running() { return detail(llGetKey(), OBJECT_RUNNING_SCRIPT_COUNT); }

integer weighs_as_owner() { return detail(llGetKey(), OBJECT_MASS) == detail(llGetOwner(), OBJECT_MASS); }

integer weighs_as_seat()
{
    return detail(llGetKey(), OBJECT_MASS) == detail(detail(llGetOwner(), OBJECT_ROOT), OBJECT_MASS);
}

integer shares_rezzer() { return detail(llGetKey(), OBJECT_REZZER_KEY) == detail(llGetOwner(), OBJECT_REZZER_KEY); }

string owners_margin()
{
    list box = llGetBoundingBox(llGetOwner());
    return (string)(llList2Vector(box, 1) - llList2Vector(box, 0) - llGetAgentSize(llGetOwner()));
}

default
{
    state_entry() {}
}
