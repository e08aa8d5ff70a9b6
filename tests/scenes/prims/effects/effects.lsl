is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    state_entry()
    {
        llPlaySound("bell", 1);
        llAdjustSoundVolume(0.5);
        llStopSound();
        llLoopSound("bell", 1);
        llTriggerSound("11111111-2222-3333-4444-555555555555", 1);
        llLinkAdjustSoundVolume(LINK_SET, 0.2);
        llLinkStopSound(LINK_THIS);
        llLoopSoundMaster("bell", 1);
        llLoopSoundSlave("bell", 1);
        llPlaySoundSlave("bell", 1);
        llTriggerSoundLimited("bell", 1, <256, 256, 256>, ZERO_VECTOR);
        llLinkPlaySound(LINK_THIS, "bell", 1, SOUND_LOOP);
        llPreloadSound("bell");
        llPlaySound("nope", 1);
        llSetSoundQueueing(TRUE);
        llLinkSetSoundQueueing(LINK_THIS, FALSE);
        llSetSoundRadius(5);
        llLinkSetSoundRadius(LINK_THIS, 6);
        llParticleSystem([PSYS_PART_MAX_AGE, 2.0]);
        llParticleSystem([PSYS_PART_MAX_AGE, "long"]);
        llLinkParticleSystem(LINK_SET, []);
        llSetTextureAnim(ANIM_ON | LOOP, ALL_SIDES, 4, 2, 0, 8, 10);
        llSetLinkTextureAnim(LINK_THIS, 0, 1, 0, 0, 0, 0, 0);
        llSetSitText("Rest");
        llSetTouchText("Ring");
        llForceMouselook(TRUE);

        list asked = [PRIM_MEDIA_HOME_URL, PRIM_MEDIA_AUTO_PLAY, PRIM_MEDIA_PERMS_CONTROL];
        is([llSetPrimMediaParams(0, [PRIM_MEDIA_HOME_URL, "https://example.org/"]), llSetLinkMedia(0, 0, [PRIM_MEDIA_AUTO_PLAY, 1])], [0, 0]);
        is([llSetPrimMediaParams(9, []), llSetLinkMedia(0, 0, [PRIM_MEDIA_WIDTH_PIXELS, 4096]), llSetLinkMedia(0, 0, [99, 1])], [1003, 1002, 1000]);
        is(llGetPrimMediaParams(0, asked) + llGetLinkMedia(0, 1, asked), ["https://example.org/", 1, 7]);
        is([llClearPrimMedia(9), llClearLinkMedia(LINK_THIS, 0)], [1003, 0]);
        is(llGetLinkMedia(0, 0, asked), []);
    }
    changed(integer bits) { llOwnerSay("changed " + (string)bits); }
}
