is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

faces()
{
    llSetLinkColor(2, <1, 0, 0>, 1);
    llSetLinkAlpha(3, 0, 1);
    llSetLinkTexture(3, TEXTURE_BLANK, 2);
    llSetLinkPrimitiveParamsFast(2, [PRIM_TYPE, PRIM_TYPE_CYLINDER, 0, <0, 1, 0>, 0.0, ZERO_VECTOR, <1, 1, 0>, ZERO_VECTOR]);
    is([llGetLinkNumberOfSides(1), llGetLinkNumberOfSides(2), llGetTexture(2)], [6, 3, TEXTURE_PLYWOOD]);
    is(llGetLinkPrimitiveParams(3, [PRIM_TEXTURE, 2]), [TEXTURE_BLANK, <1, 1, 0>, ZERO_VECTOR, 0.0]);
}

media()
{
    list asked = [PRIM_MEDIA_HOME_URL];
    llSetPrimMediaParams(0, [PRIM_MEDIA_HOME_URL, "https://example.org/root"]);
    llSetLinkMedia(2, 0, [PRIM_MEDIA_HOME_URL, "https://example.org/child"]);
    is(llGetPrimMediaParams(0, asked) + llGetLinkMedia(2, 0, asked), ["https://example.org/root", "https://example.org/child"]);
    is([llClearLinkMedia(2, 0)], [STATUS_OK]);
    is(llGetPrimMediaParams(0, asked) + llGetLinkMedia(2, 0, asked), ["https://example.org/root"]);
    is([llClearPrimMedia(0)], [STATUS_OK]);
    is(llGetPrimMediaParams(0, asked), []);
}

volumes()
{
    llPlaySound("bell", 0.5);
    llAdjustSoundVolume(0.25);
    llLoopSound("horn", 0.75);
    llTriggerSound("bell", 0.125);
    llStopSound();
    llLoopSoundMaster("bell", 0.5);
    llLoopSoundSlave("horn", 0.25);
    llPlaySoundSlave("bell", 0.75);
    llTriggerSoundLimited("horn", 0.5, <256, 256, 256>, ZERO_VECTOR);
}

sounds()
{
    llLoopSound("bell", 1);
    llLinkPlaySound(2, "horn", 0.5, SOUND_LOOP);
    llLinkAdjustSoundVolume(2, 0.25);
    llLinkStopSound(2);
    llStopSound();
}

settings()
{
    llLinkSetSoundQueueing(LINK_ALL_CHILDREN, TRUE);
    llLinkSetSoundRadius(LINK_ALL_CHILDREN, 4);
    llLinkParticleSystem(LINK_ALL_CHILDREN, [PSYS_PART_MAX_AGE, 2.0]);
    llSetLinkTextureAnim(LINK_ALL_CHILDREN, ANIM_ON, 1, 4, 2, 0, 8, 10);
}

default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (text == "faces") faces();
        if (text == "media") media();
        if (text == "volumes") volumes();
        if (text == "sounds") sounds();
        if (text == "settings") settings();
        llOwnerSay("done");
    }
}
