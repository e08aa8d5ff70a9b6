// Drives itself, and reads the result back. It weighs 1.25 lindograms.
default
{
    link_message(integer sender, integer number, string order, key id)
    {
        if (order == "read")
        {
            llSetForceAndTorque(<2.5, 0, 0>, <0, 0, 0.001>, FALSE);
            llSleep(0.1);
            llOwnerSay((string)llGetForce() + (string)llGetTorque());
            llOwnerSay((string)llRound(llVecDist(llGetAccel(), <2, 0, -9.8>) * 10));
            llOwnerSay((string)llRound(llVecDist(llGetCenterOfMass(), llGetPos()) * 100));
            llOwnerSay(llList2CSV(llGetPhysicsMaterial()));
        }
        if (order == "kick")
        {
            llSetBuoyancy(1);
            llSetVelocity(ZERO_VECTOR, FALSE);
            llApplyImpulse(<0, 100, 0>, FALSE);
            llOwnerSay("energy " + (string)llRound(llGetEnergy() * 1000));
        }
        if (order == "repel") llGroundRepel(3, FALSE, 0.2);
        if (order == "hover") llSetHoverHeight(6, FALSE, 0.2);
        if (order == "drop") llStopHover();
        if (order == "drive")
        {
            llSetVehicleType(VEHICLE_TYPE_BALLOON);
            llSetVehicleRotationParam(VEHICLE_REFERENCE_FRAME, llEuler2Rot(<0, 0, PI_BY_TWO>));
            llSetVehicleFloatParam(VEHICLE_LINEAR_MOTOR_TIMESCALE, 0.1);
            llSetVehicleVectorParam(VEHICLE_LINEAR_MOTOR_DIRECTION, <3, 0, 0>);
        }
    }
}
