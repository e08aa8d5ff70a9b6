integer STEP = 1;
integer slow(integer n, list more) { llSleep(5); return n + STEP; }
default
{
    touch_start(integer count)
    {
        llRezObject("Pet", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 1);
        llHTTPRequest("https://example.com/", [], "");
        llOwnerSay("started " + llGetEnv("region_start_time"));
    }
    http_response(key id, integer status, list details, string body) { llSay(status, body); }
}
