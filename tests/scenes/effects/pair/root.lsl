default
{
    state_entry() { llSetRot(llEuler2Rot(<0, 0, PI_BY_TWO>)); }
}
