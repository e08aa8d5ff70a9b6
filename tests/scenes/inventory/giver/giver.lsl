default
{
    link_message(integer sender, integer step, string text, key to)
    {
        if (step == 1) llGiveInventory(to, text);
        if (step == 2) llGiveInventoryList(to, "Folder", ["Gift", "Unique"]);
        if (step == 3) llRemoteLoadScriptPin(to, "payload", (integer)text, TRUE, 9);
    }
}
