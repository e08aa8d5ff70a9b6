default { state_entry() { while (TRUE) { llSay(0, "spam"); llSay(1, "spam"); } } }
