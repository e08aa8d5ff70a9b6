// It has never run.
default { state_entry() { llSay(0, "dormant starts"); } }
