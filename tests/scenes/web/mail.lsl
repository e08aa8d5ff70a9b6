default
{
    state_entry() { llSetTimerEvent(1); }
    timer() { llGetNextEmail("", "Order"); }
    link_message(integer sender, integer number, string text, key other)
    {
        llEmail("ann@example.org", "Order", "Out");
        llEmail((string)other + "@lsl.secondlife.com", "Order", "In");
    }
    email(string time, string from, string subject, string body, integer left)
    {
        llOwnerSay(from + ": " + body + " (" + (string)left + " left)");
    }
}
