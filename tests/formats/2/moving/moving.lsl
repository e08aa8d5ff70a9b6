// Each copy is caught in the middle of something that physics keeps.
default
{
    link_message(integer sender, integer number, string order, key id)
    {
        if (order == "drive")
        {
            llSetPhysicsMaterial(RESTITUTION | FRICTION, 0, 0.1, 0.2, 0);
            llSetVehicleType(VEHICLE_TYPE_BALLOON);
            llSetBuoyancy(1);
            llSetHoverHeight(3, FALSE, 0.3);
            llGroundRepel(1, FALSE, 0.3);
        }
        if (order == "rest") llSleep(10);
        if (order == "wear") llSetObjectDesc("changed");
        if (order == "throw")
        {
            llSetVelocity(<0, 0, 2>, FALSE);
            llSetAngularVelocity(<0, 0, 1>, FALSE);
            llSetScale(<0.6, 0.6, 0.6>);
        }
    }
    collision_start(integer count) {}
    collision_end(integer count) { llOwnerSay("left " + llDetectedName(0)); }
}
