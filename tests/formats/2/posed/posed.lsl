default
{
    state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_TRIGGER_ANIMATION); }
    run_time_permissions(integer granted) { llStartAnimation("step"); }
}
