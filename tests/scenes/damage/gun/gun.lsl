fire(list rules)
{
    llRezObjectWithParams("bullet", [REZ_POS, <1, 0, 0>, TRUE, TRUE, REZ_VEL, <30, 0, 0>, FALSE, FALSE,
        REZ_FLAGS, REZ_FLAG_PHYSICAL | REZ_FLAG_TEMP] + rules);
}

default
{
    state_entry()
    {
    }
}
