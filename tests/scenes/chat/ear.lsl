string heard;
default
{
    state_entry() { llListen(0, "", NULL_KEY, ""); llListen(5, "", NULL_KEY, ""); }
    listen(integer channel, string name, key id, string text) { heard += text + " "; }
}
