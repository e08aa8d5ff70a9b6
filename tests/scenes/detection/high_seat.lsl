default
{
    state_entry() { llSitTarget(<0, 0, 5>, ZERO_ROTATION); }
}
