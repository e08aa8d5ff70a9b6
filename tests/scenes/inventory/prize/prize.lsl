integer give(key to, list names, list options)
{
    return llGiveAgentInventory(to, "Prizes", names, options);
}

integer transfer(key to, integer flags)
{
    return llTransferOwnership(to, flags, []);
}

integer sounds()
{
    return llGetInventoryNumber(INVENTORY_SOUND);
}

mail(integer target)
{
    llTargetedEmail(target, "Won", "A prize");
}

default
{
    changed(integer change)
    {
        if (change & CHANGED_OWNER) llOwnerSay("now " + llKey2Name(llGetOwner()));
    }
}
