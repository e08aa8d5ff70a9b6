default { state_entry() { while (TRUE); } }
