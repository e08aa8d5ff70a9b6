default { state_entry() { llOwnerSay("payload " + (string)llGetStartParameter()); } }
