default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (text == "stop" || text == "start") llSetScriptState("counter", text == "start");
        else if (text == "give") llGiveInventory(id, "counter");
    }
}
