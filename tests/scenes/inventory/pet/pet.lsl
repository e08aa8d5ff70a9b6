// Like a breedable, it reads its settings once, and takes a second start for tampering.
string breed;
key owner;
default
{
    state_entry()
    {
        if (llGetStartParameter()) llOwnerSay("tampered with");
        owner = llGetOwner();
        llRegionSay(9, "starting");
        llGetNotecardLine("breed", 0);
    }
    dataserver(key request, string line)
    {
        breed = line;
        state alive;
    }
}
state alive
{
    on_rez(integer parameter)
    {
        llOwnerSay(llList2CSV([llGetObjectName(), breed, parameter, owner == llGetOwner(), llFrand(1)]));
    }
    changed(integer bits) { llOwnerSay("changed " + (string)bits); }
}
