// It is asleep between two states.
default {
    state_entry() { state second; }
    state_exit() { llSleep(12); }
}
state second { state_entry() { llSay(0, "in the second state"); } }
