default
{
    link_message(integer sender, integer flags, string text, key id)
    {
        list rules = [REZ_FLAGS, flags, REZ_POS, <0, 1, 0>, TRUE, TRUE, REZ_ROT, llEuler2Rot(<0, 0, PI_BY_TWO>), FALSE];
        if (text == "local") rules += [REZ_VEL, <20, 0, 0>, TRUE, FALSE];
        if (text == "rocket") rules += [REZ_ACCEL, <0, 1.25, 12.25>, FALSE, REZ_OMEGA, <1, 0, 1>, FALSE, 3, 1, REZ_LOCK_AXES, <0, 1, 0>];
        llRezObjectWithParams("shot", rules);
    }
}
