default
{
    state_entry() { llSetPrimitiveParams([PRIM_TEMP_ON_REZ, TRUE]); }
}
