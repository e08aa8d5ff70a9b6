// Every napping script in its object gets the same two messages.
default {
    state_entry() {
        llSleep(1);
        llMessageLinked(LINK_SET, 1, "first", llGetRegionName());
        llMessageLinked(LINK_SET, 2, "second", llGetRegionName());
    }
}
