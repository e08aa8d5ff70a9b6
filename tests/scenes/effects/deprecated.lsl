sounds(string name)
{
    llSoundPreload(name);
    llSound(name, 1, FALSE, FALSE);
    llSound(name, 1, FALSE, TRUE);
}

bursts()
{
    llMakeExplosion(1, 1, 1, 1, 1, "", ZERO_VECTOR);
    llMakeFire(2, 1, 1, 1, 1, "", ZERO_VECTOR);
    llMakeFountain(3, 1, 1, 1, 1, 0, "", ZERO_VECTOR, 0);
    llMakeSmoke(4, 1, 1, 1, 1, "", ZERO_VECTOR);
}

open()
{
    llOpenRemoteDataChannel();
}

load()
{
    llRemoteLoadScript(llGetKey(), "deprecated", TRUE, 0);
}

list inert()
{
    key me = llGetOwner();
    llClearExperience(me, me);
    llClearExperiencePermissions(me);
    llCloseRemoteDataChannel(me);
    llCollisionSprite("");
    llPointAt(ZERO_VECTOR);
    llStopPointAt();
    llTakeCamera(me);
    llReleaseCamera(me);
    llRemoteDataSetRegion();
    llSetPrimURL("");
    llRefreshPrimURL();
    llGodLikeRezObject(me, llGetPos());
    llSetObjectPermMask(MASK_OWNER, 0);
    llSetInventoryPermMask("deprecated", MASK_OWNER, 0);
    llSendRemoteData(me, "", 0, "");
    llSetExperienceKey(me);
    list results = llGetExperienceList(me) + [llCloud(ZERO_VECTOR), llOpenFloater("", "", [])];
    return results + [llGetObjectPermMask(MASK_OWNER), llGetInventoryPermMask("deprecated", MASK_OWNER)];
}

default
{
    remote_data(integer type, key channel, key message, string sender, integer number, string text)
    {
        if (type == REMOTE_DATA_CHANNEL) llOwnerSay("channel " + (string)channel);
        else llRemoteDataReply(channel, message, text, number + 1);
    }
}
