is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

round_trip(list rule, integer per_face, list wanted)
{
    llSetLinkPrimitiveParamsFast(LINK_THIS, rule);
    is(llGetLinkPrimitiveParams(LINK_THIS, llList2List(rule, 0, per_face)), wanted);
}

sides(list shape, integer wanted)
{
    llSetLinkPrimitiveParamsFast(LINK_THIS, PRIM_TYPE + shape);
    is([llGetNumberOfSides(), llGetLinkNumberOfSides(0)], [wanted, wanted]);
}

default
{
    state_entry()
    {
        vector O = ZERO_VECTOR;
        vector WHOLE = <0, 1, 0>;
        vector ONES = <1, 1, 0>;
        is(llGetPrimitiveParams([PRIM_TYPE, PRIM_MATERIAL]), [0, 0, WHOLE, 0.0, O, ONES, O, 3]);
        is(llGetPrimitiveParams([PRIM_TEXTURE, 0, PRIM_TEXT, PRIM_ALPHA_MODE, 0]), [TEXTURE_PLYWOOD, ONES, O, 0.0, "", O, 1.0, 1, 0]);
        is(llGetPrimitiveParams([PRIM_GLOW, ALL_SIDES, PRIM_GLOW, 6, PRIM_SIT_FLAGS]), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2]);
        round_trip([PRIM_COLOR, 1, <2, -1, 0.5>, 2], TRUE, [<1, 0, 0.5>, 1.0]);
        round_trip([PRIM_TEXTURE, 1, "missing", <2, 3, 0>, O, 7.0], TRUE, [TEXTURE_PLYWOOD, <2, 3, 0>, O, 7.0]);
        round_trip([PRIM_POINT_LIGHT, TRUE, <1, 1, 1>, 2.0, 30.0, 3.0], FALSE, [1, <1, 1, 1>, 1.0, 20.0, 2.0]);
        round_trip([PRIM_POINT_LIGHT, FALSE, <1, 1, 1>, 1.0, 1.0, 1.0], FALSE, [0, O, 0.0, 0.0, 0.0]);
        round_trip([PRIM_SLICE, <0.8, 0.2, 0>], FALSE, [<0.18, 0.2, 0>]);
        round_trip([PRIM_SIZE, <0.005, 65, -1>], FALSE, [<0.01, 64, 0.01>]);
        round_trip([PRIM_DESC, "a|b\né"], FALSE, ["a?b???"]);
        round_trip([PRIM_PHANTOM, TRUE], FALSE, [1]);
        round_trip([PRIM_ROTATION, <0, 0, 2, 2>], FALSE, [<0, 0, 0.707107, 0.707107>]);
        round_trip([PRIM_TYPE, 0, 0, <0.8, 0.2, 0>, 0.99, <-2, 2, 0>, <3, -1, 0>, <1, -1, 0>], FALSE,
            [0, 0, <0.18, 0.2, 0>, 0.95, <-1, 1, 0>, <2, 0, 0>, <0.5, -0.5, 0>]);

        sides([PRIM_TYPE_BOX, 0, <0.25, 0.75, 0>, 0.5, O, ONES, O], 7);
        sides([PRIM_TYPE_CYLINDER, 0, WHOLE, 0.0, O, ONES, O], 3);
        sides([PRIM_TYPE_PRISM, 0, WHOLE, 0.0, O, ONES, O], 5);
        sides([PRIM_TYPE_SPHERE, 0, WHOLE, 0.0, O, WHOLE], 1);
        sides([PRIM_TYPE_SPHERE, 0, <0.2, 1, 0>, 0.5, O, <0.2, 0.7, 0>], 6);
        sides([PRIM_TYPE_SCULPT, TEXTURE_BLANK, 1], 1);
        sides([PRIM_TYPE_BOX, 0, WHOLE, 0.0, O, ONES, O], 6);

        llSetPrimitiveParams([PRIM_NAME, "kept", PRIM_GLOW, 0, 2.0, PRIM_DESC, "skipped"]);
        is([llGetObjectName(), llGetObjectDesc()], ["kept", "a?b???"]);
        llSetPrimitiveParams([PRIM_GLOW, 0, "0.5"]);
        llSetPrimitiveParams([9999]);
        is(llGetPrimitiveParams([PRIM_CAST_SHADOWS, PRIM_NAME]), []);
        state older_calls;
    }
}

state older_calls
{
    state_entry()
    {
        llSetColor(<0, 0, 0>, ALL_SIDES);
        llSetLinkColor(LINK_THIS, <0.6, 0, 0>, 2);
        llSetAlpha(0.5, 0);
        llSetLinkAlpha(LINK_SET, -1, 1);
        is([llGetColor(2), llGetColor(ALL_SIDES), llGetColor(6)], [<0.6, 0, 0>, <0.1, 0, 0>, <1, 1, 1>]);
        is([llGetAlpha(0), llGetAlpha(ALL_SIDES), llGetAlpha(6)], [0.5, 4.5, 1.0]);
        llSetTexture("bricks", 0);
        llSetLinkTexture(0, TEXTURE_BLANK, 1);
        llSetTexture("nope", 0);
        is([llGetTexture(0), llGetTexture(1), llGetTexture(6)], ["bricks", TEXTURE_BLANK, NULL_KEY]);
        llScaleTexture(200, 0, 0);
        llOffsetTexture(3, -3, 0);
        llRotateTexture(7, 0);
        is([llGetTextureScale(0), llGetTextureOffset(0), llGetTextureRot(0)], [<200, 0, 0>, <3, -3, 0>, 7.0]);
        llSetText("hello", <1, 0.5, 0>, 2);
        llTargetOmega(<0, 0, 1>, 2, 0.5);
        llSetClickAction(CLICK_ACTION_SIT);
        llSetClickAction(99);
        llCollisionSound("", 0.5);
        is(llGetPrimitiveParams([PRIM_TEXT, PRIM_OMEGA, PRIM_CLICK_ACTION, PRIM_COLLISION_SOUND]),
            ["hello", <1, 0.5, 0>, 1.0, <0, 0, 1>, 2.0, 0.5, 1, "", 0.5]);
        string forty;
        while (llStringLength(forty) < 40) forty += "é";
        llSetObjectName(forty);
        llSetObjectDesc(forty + forty);
        is([llStringLength(llGetObjectName()), llStringLength(llGetObjectDesc())], [62, 126]);
        llOwnerSay("done");
    }
}
