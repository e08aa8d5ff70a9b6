default
{
    state_entry() { while (TRUE) llMessageLinked(LINK_SET, 0, "spam", ""); }
    link_message(integer sender, integer number, string text, key id) {}
}
