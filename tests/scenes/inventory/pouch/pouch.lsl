default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (id) llGiveInventory(id, "Coin");
        else llRezObject("Coin", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0);
    }
}
