is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

list got;
default
{
    state_entry()
    {
        is([llGetLinkNumber(), llGetNumberOfPrims(), llGetObjectPrimCount(llGetKey())], [1, 3, 3]);
        is([llGetLinkKey(0), llGetLinkKey(1), llGetLinkKey(4)], [NULL_KEY, llGetKey(), NULL_KEY]);
        is([llGetLinkName(3), llGetLinkName(4), llGetObjectLinkKey(llGetLinkKey(3), 1)], ["Bare", NULL_KEY, llGetKey()]);
        is([llGetGeometricCenter()] + llGetBoundingBox(llGetKey()), [<1, 0, 1>, <-0.25, -0.25, -0.25>, <2.25, 0.25, 3.25>]);
        is(llGetLinkPrimitiveParams(LINK_SET, [PRIM_NAME]), []);
        llSetLinkPrimitiveParams(LINK_ALL_CHILDREN, [PRIM_DESC, "child", PRIM_LINK_TARGET, 1, PRIM_DESC, "root"]);
        is(llGetLinkPrimitiveParams(3, [PRIM_DESC, PRIM_LINK_TARGET, LINK_THIS, PRIM_DESC]), ["child", "root"]);
        is([llScaleByFactor(2), llScaleByFactor(100), llGetMinScaleFactor(), llGetMaxScaleFactor()], [TRUE, FALSE, 0.01, 64.0]);
        is(llGetLinkPrimitiveParams(3, [PRIM_SIZE, PRIM_POS_LOCAL]), [<1, 1, 1>, <4, 0, 6>]);
        llMessageLinked(LINK_SET, 0, "set", "not a key");
        llMessageLinked(LINK_THIS, 0, "this", "not a key");
        llMessageLinked(LINK_ALL_OTHERS, 0, "others", "not a key");
        llMessageLinked(LINK_ALL_CHILDREN, 0, "children", "not a key");
        llMessageLinked(LINK_ROOT, 0, "root", "not a key");
        llMessageLinked(2, 0, "two", "not a key");
        llMessageLinked(0, 0, "nobody", "not a key");
        llOwnerSay("done");
    }
    link_message(integer sender, integer number, string text, key id) { got += text; }
    touch_start(integer count) { llOwnerSay("root touched on " + (string)llDetectedLinkNumber(0)); }
    collision_start(integer count) { llOwnerSay("root hit on " + (string)llDetectedLinkNumber(0)); }
}
