integer count;
default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (text == "count") llOwnerSay((string)(++count));
    }
}
