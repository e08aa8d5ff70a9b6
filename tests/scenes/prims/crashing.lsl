integer zero;

default
{
    state_entry() { llOwnerSay((string)(1 / zero)); }
}
