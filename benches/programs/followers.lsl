// Two pets steer after a target, through helpers that take and return vectors. They come to rest, so
// the result does not depend on rounding.
integer REPEAT = 3000;

float STEP = 0.125;

vector gDogPos;
vector gDogVel;
vector gCatPos;
vector gCatVel;

vector limit(vector v, float most)
{
    float length = llVecMag(v);
    if (length > most) return v * (most / length);
    return v;
}

vector steer(vector pos, vector vel, vector goal)
{
    vector wanted = limit((goal - pos) * 0.5, 3.0);
    return vel + limit(wanted - vel, 2.0) * STEP;
}

step(vector target)
{
    gDogVel = steer(gDogPos, gDogVel, target);
    gCatVel = steer(gCatPos, gCatVel, gDogPos + <2.0, 1.0, 3.0>);
    gDogPos += gDogVel * STEP;
    gCatPos += gCatVel * STEP;
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
        {
            vector target = <10 + r % 7 * 5, 20 + r % 5 * 6, 22 + r % 3>;
            for (i = 0; i < 400; ++i) step(target);
            sum = sum * 31 + llRound(gCatPos.x + gCatPos.y + gCatPos.z);
        }
        llOwnerSay("followers " + (string)sum);
    }
}
