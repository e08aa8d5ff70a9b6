// A car. Whoever sits on it drives it with the movement keys.
float SPEED = 12;
float STEERING = 1;

default
{
    state_entry()
    {
        llSitTarget(<-0.3, 0, 0.4>, ZERO_ROTATION);
        llSetColor(<0.8, 0.1, 0.1>, ALL_SIDES);
        llSetVehicleType(VEHICLE_TYPE_CAR);
        // The tyres grip sideways, and the motors let go as soon as a key does.
        llSetVehicleVectorParam(VEHICLE_LINEAR_FRICTION_TIMESCALE, <10, 0.2, 1000>);
        llSetVehicleFloatParam(VEHICLE_LINEAR_DEFLECTION_TIMESCALE, 0.2);
        llSetVehicleFloatParam(VEHICLE_LINEAR_MOTOR_DECAY_TIMESCALE, 0.2);
        llSetVehicleFloatParam(VEHICLE_ANGULAR_MOTOR_TIMESCALE, 0.1);
    }

    changed(integer what)
    {
        if (!(what & CHANGED_LINK)) return;
        key driver = llAvatarOnSitTarget();
        llSetStatus(STATUS_PHYSICS, driver != NULL_KEY);
        if (driver) llRequestPermissions(driver, PERMISSION_TAKE_CONTROLS);
    }

    run_time_permissions(integer granted)
    {
        llTakeControls(CONTROL_FWD | CONTROL_BACK | CONTROL_ROT_LEFT | CONTROL_ROT_RIGHT, TRUE, FALSE);
    }

    control(key driver, integer held, integer changed_keys)
    {
        float ahead = !!(held & CONTROL_FWD) - !!(held & CONTROL_BACK);
        float left = !!(held & CONTROL_ROT_LEFT) - !!(held & CONTROL_ROT_RIGHT);
        if (ahead) llSetVehicleVectorParam(VEHICLE_LINEAR_MOTOR_DIRECTION, <ahead * SPEED, 0, 0>);
        llSetVehicleVectorParam(VEHICLE_ANGULAR_MOTOR_DIRECTION, <0, 0, left * STEERING>);
    }
}
