// Fires a ball along its barrel when it is touched.
float SPEED = 16;

default
{
    touch_start(integer count)
    {
        vector along = llRot2Up(llGetRot());
        llRezObject("Ball", llGetPos() + along * 1.2, along * SPEED, ZERO_ROTATION, 0);
    }
}
