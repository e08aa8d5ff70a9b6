default
{
    link_message(integer sender, integer passes_on, string text, key id)
    {
        llRequestPermissions(llGetOwner(), PERMISSION_TAKE_CONTROLS);
        llTakeControls(CONTROL_FWD, TRUE, passes_on);
    }
    control(key avatar, integer held, integer changed_keys) {}
}
