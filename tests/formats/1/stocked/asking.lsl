// One answer or another is on its way to it in every frame.
default {
    state_entry() { llRequestURL(); }
    http_request(key id, string method, string url) {
        llReleaseURL(url);
        if (llGetTime() < 11) llRequestURL();
        else llSay(0, "every URL came");
    }
}
