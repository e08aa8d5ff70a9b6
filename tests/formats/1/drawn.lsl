// It is being drawn to a place and turned to a heading.
default {
    state_entry() {
        rotation heading = llEuler2Rot(<0, 0, PI_BY_TWO>);
        llSetStatus(STATUS_PHYSICS, TRUE);
        llMoveToTarget(llGetPos() + <0, 0, 5>, 4);
        llRotLookAt(heading, 1, 4);
        llRotTarget(heading, 0.02);
        llSetBuoyancy(1);
        llHTTPRequest("http://example.com/", [], "");
    }
    at_rot_target(integer handle, rotation goal, rotation here) {
        llRotTargetRemove(handle);
        llSay(0, "turned");
    }
}
