// Casts east from itself, and names what it hits.
default
{
    link_message(integer sender, integer rejected, string text, key id)
    {
        list hits = llCastRay(llGetPos(), llGetPos() + <30, 0, 0>,
            [RC_MAX_HITS, 9, RC_REJECT_TYPES, rejected, RC_DETECT_PHANTOM, text == "phantoms"]);
        string names = "hit";
        integer at;
        for (at = 0; at < 2 * llList2Integer(hits, -1); at += 2) names += " " + llKey2Name(llList2Key(hits, at));
        llOwnerSay(names);
    }
}
