// It is put on while it sleeps.
default {
    state_entry() { llSleep(12); }
    attach(key wearer) { llSay(0, "worn by " + llKey2Name(wearer)); }
}
