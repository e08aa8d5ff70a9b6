// From vm/call-cost-strings (taladar/sl-client, aditi): llEscapeURL takes 8 us a character.
default {
    state_entry() {
        string text = "ab, ab, ab";
        while (llStringLength(text) < 2000) text += text;
        llSleep(1);
        llResetTime();
        llEscapeURL(text); llEscapeURL(text); llEscapeURL(text); llEscapeURL(text); llEscapeURL(text);
        llOwnerSay("0.1 s passes with no loop: " + (string)(llFabs(llGetTime() - 0.1) < 0.025));
    }
}
