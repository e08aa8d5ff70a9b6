default { state_entry() { while (TRUE) llRezObject("goo", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0); } }
