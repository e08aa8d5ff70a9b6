// Its mail is in the post.
default {
    state_entry() {
        llSleep(9);
        llEmail((string)llGetKey() + "@lsl.secondlife.com", "Late", "posted");
        llGetNextEmail("", "");
    }
    email(string time, string from, string subject, string body, integer left) { llSay(0, "mail " + subject); }
}
