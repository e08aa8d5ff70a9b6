is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

vector O = ZERO_VECTOR;
vector WHOLE = <0, 1, 0>;
vector ONES = <1, 1, 0>;

list read_back(list rule, integer per_face)
{
    llSetLinkPrimitiveParamsFast(LINK_THIS, rule);
    return llGetPrimitiveParams(llList2List(rule, 0, per_face));
}

// The hole, and then the revolutions, radius offset and skew.
list ring(integer kind, vector hole, vector taper, float revolutions, float offset, float skew)
{
    list got = read_back([PRIM_TYPE, kind, 0, WHOLE, 0.0, O, hole, O, WHOLE, taper, revolutions, offset, skew], FALSE);
    return llList2List(got, 5, 5) + llList2List(got, 9, 11);
}

// The hole's shape, the cut and the hollow.
list profile(integer kind, integer hole, vector cut, float hollow)
{
    return llList2List(read_back([PRIM_TYPE, kind, hole, cut, hollow, O, ONES, O], FALSE), 1, 3);
}

default
{
    state_entry()
    {
        is(profile(PRIM_TYPE_BOX, 0, <0.5, 0.51, 0>, 0), [0, <0.48999, 0.51, 0>, 0.0]);
        is(profile(PRIM_TYPE_BOX, 64, WHOLE, 0.5), [0, WHOLE, 0.5]);
        is(ring(PRIM_TYPE_TORUS, <1, 0.25, 0>, O, 0, 2, 0), [<1, 0.25, 0>, 1.0, 0.666667, 0.0]);
        is(ring(PRIM_TYPE_TORUS, <2, 0.01, 0>, <2, 2, 0>, 2, 5, 2), [<1, 0.05, 0>, 2.0, 1.0, 0.95]);
        is(ring(PRIM_TYPE_TUBE, <1, 0.5, 0>, O, 0, 1, 0), [<1, 0.5, 0>, 1.0, 0.0, 0.0]);
        is(ring(PRIM_TYPE_RING, <1, 0.5, 0>, O, 0, 1, 0), [<1, 0.5, 0>, 1.0, 0.0, 0.0]);
        is(read_back([PRIM_TYPE, PRIM_TYPE_SCULPT, TEXTURE_PLYWOOD, 6], FALSE), [7, TEXTURE_PLYWOOD, 6]);
        is(read_back([PRIM_TYPE, PRIM_TYPE_SCULPT, "absent", 1], FALSE), [4, 0, WHOLE, 0.0, O, <1, 0.5, 0>, O, WHOLE, O, 1.0, 0.0, 0.0]);

        // These three follow the viewer's `LLVolumeParams`.
        is(profile(PRIM_TYPE_CYLINDER, PRIM_HOLE_SQUARE, WHOLE, 0.9), [32, WHOLE, 0.7]);
        is(ring(PRIM_TYPE_TORUS, <1, 0.9, 0>, <0, 1, 0>, 1, -1, 0), [<1, 0.5, 0>, 1.0, 0.0, 0.0]);
        is(ring(PRIM_TYPE_TORUS, <1, 0.5, 0>, O, 3, 0, 0), [<1, 0.5, 0>, 3.0, 0.0, 0.75]);

        is(read_back([PRIM_POINT_LIGHT, TRUE, <1, 0.5, 0.25>, 0.5, 10.0, 0.75], FALSE), [1, <1, 0.501961, 0.25098>, 0.501961, 10.0, 0.75]);
        is(read_back([PRIM_POINT_LIGHT, TRUE, <2, -1, 0.5>, 2.0, 30.0, 3.0], FALSE), [1, <1, 0, 0.501961>, 1.0, 20.0, 2.0]);
        is(read_back([PRIM_FLEXIBLE, TRUE, 2, 0.3, 1.0, 0.5, 0.25, O], FALSE), [1, 2, 0.3, 1.0, 0.5, 0.2, O]);
        is(read_back([PRIM_FLEXIBLE, TRUE, 5, 20.0, -20.0, 20.0, 20.0, <20, -20, 20>], FALSE), [1, 3, 10.0, 0.0, 10.0, 10.0, <20, -20, 20>]);
        is(read_back([PRIM_SPECULAR, 0, TEXTURE_PLYWOOD, ONES, O, 1.0, <1, 0.5, 0>, 100, 20], TRUE), [TEXTURE_PLYWOOD, ONES, O, 1.0, <1, 0.498039, 0>, 100, 20]);
        is(read_back([PRIM_COLOR, 0, <0.001, 0.333, 0.999>, 0.333], TRUE), [<0.001, 0.333, 0.999>, 0.333]);
        llSetPrimitiveParams([PRIM_COLOR, 1, <2, -1, 0.5>, 1]);
        is([llGetColor(1)], [<1, 0, 0.5>]);
        llSetColor(<2, -1, 0.5>, 0);
        is([llGetColor(0)] + llGetPrimitiveParams([PRIM_COLOR, 0]), [<2, -1, 0.5>, <1, 0, 0.5>, 0.333]);

        is(read_back([PRIM_SIT_FLAGS, SIT_FLAG_SIT_TARGET | SIT_FLAG_ALLOW_UNSIT], FALSE), [2]);
        // The wiki makes the other rules of sitting into bits of this one.
        llSetPrimitiveParams([PRIM_SIT_TARGET, TRUE, ONES, ZERO_ROTATION, PRIM_SIT_FLAGS, SIT_FLAG_SCRIPTED_ONLY]);
        is(llGetPrimitiveParams([PRIM_SIT_FLAGS, PRIM_ALLOW_UNSIT, PRIM_SCRIPTED_SIT_ONLY]), [5, 0, 1]);

        is(read_back([PRIM_PHYSICS_SHAPE_TYPE, PRIM_PHYSICS_SHAPE_NONE], FALSE), [PRIM_PHYSICS_SHAPE_PRIM]);
        is([llGetStatus(-1), llGetStatus(0), llGetStatus(2048)], [0, 0, 0]);

        llSetObjectName("kept");
        is(read_back([PRIM_NAME, 7], FALSE), ["kept"]);
        is(read_back([PRIM_NAME, llGetKey()], FALSE), ["kept"]);
        is(llGetPrimitiveParams(["7"]), []);
        llOwnerSay("done");
    }
}
