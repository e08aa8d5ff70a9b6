// It is asleep in one touch, and another waits in its queue.
default {
    touch_start(integer count) {
        if (llGetTime() < 10) llSleep(12 - llGetTime());
        llSay(0, llList2CSV([llDetectedName(0), llDetectedTouchFace(0), llDetectedTouchST(0), llDetectedPos(0)]));
    }
}
