// A lock that takes its code from a dialog. `-D DEBUG` makes it say what it is doing.
#include "lib/common.lsl"

#define CHANNEL -4711
#define CODE "213"

list digits;

ask(key visitor) {
    llDialog(visitor, "Code: " + (string)digits, ["1", "2", "3", "Clear", "Enter"], CHANNEL);
}

default {
    state_entry() {
        llListen(CHANNEL, "", NULL_KEY, "");
    }

    touch_start(integer count) {
        ask(llDetectedKey(0));
    }

    listen(integer channel, string name, key visitor, string button) {
        trace(name, " pressed ", button);
        switch (button) {
            case "Enter":
                if ((string)digits == CODE) say("Welcome, ", name);
                else say("Wrong code");
                digits = [];
                return;
            case "Clear":
                digits = [];
                break;
            default:
                digits[length(digits)] = button;
        }
        ask(visitor);
    }
}
