// Last bits of arithmetic. The values are from the transcripts `math/rotation-bits`,
// `math/rotations` and `math/float-rounding` of Second Life's beta grid.

// Says for each of four results whether it is exactly the measured one.
check(rotation a, rotation b, rotation quotient, vector unturned, float angle, float between)
{
    vector v = <a.x, a.y, a.z>;
    llOwnerSay((string)[a / b == quotient, v / b == unturned, llRot2Angle(a) == angle, llAngleBetween(a, b) == between]);
}

round_trip(vector degrees)
{
    vector back = llRot2Euler(llEuler2Rot(degrees * DEG_TO_RAD)) / DEG_TO_RAD;
    llOwnerSay(llDumpList2String([back.x, back.y, back.z], " "));
}

default
{
    state_entry()
    {
        check(<3, 5, 7, 17>, <0.22, 0.26, 0.38, 0.86>,
            <-1.08, 0.2800001, -0.7600001, 19.24>, <3.6080003, 5.4864, 6.3152>, 0.9839192, 0.14009814);
        check(<-0.925, -0.133, -0.86, -0.819>, <-0.151, 0.654, -0.752, -0.554>,
            <1.051237, 0.04356803, -0.764481, 1.153139>, <-0.28930193, 1.6359831, 0.25044972>, 1.9960594, 1.6908063);
        check(<-0.094, -0.4, 0.589, 0.398>, <-0.512, 0.149, 0.05, 0.75>,
            <0.025515014, -0.65617, 0.20304398, 0.316478>, <-0.20596254, -0.5502066, -0.16405044>, 2.1294804, 2.2785916);
        check(<-0.922, 0.336, 0.529, 0.146>, <0.751, -0.373, 0.391, 0.189>,
            <0.044789, 0.87574303, 0.13446498, -0.58331704>, <-0.037035003, 0.46656334, -0.87705237>, 2.8811488, 1.9782958);
        check(<0.16, -0.088, 0.68, 0.889>, <-0.052, 0.328, -0.879, 0.403>,
            <-0.034980014, -0.22177598, 1.1033751, -0.27663702>, <-0.16667773, -0.2682356, 0.66481835>, 1.3396918, 2.6597676);
        check(<-0.664, -0.766, -0.882, 0.536>, <-0.741, -0.505, -0.218, 0.743>,
            <-0.374598, 0.2103521, -0.770764, 1.469378>, <-1.8022277, -0.09627047, -0.54795915>, 2.3824885, 1.0816228);
        check(<-0.282, 0.768, 0.915, -0.698>, <-0.648, -0.536, -0.533, -0.03>,
            <-0.362748, -1.140394, 0.249332, -0.695667>, <1.2031466, 0.052177534, -0.18123189>, 2.1074648, 2.106813);

        round_trip(<30, 45, 60>);
        round_trip(<10, 90, 20>);
        round_trip(<10, -90, 20>);
        round_trip(<400, -200, 1000>);

        // A dot product is rounded only when it is stored.
        vector u = <1.1, 1.3, 0>;
        vector w = <1.3, 1.1, 0>;
        float stored = u * w;
        llOwnerSay((string)((integer)((u * w - stored) * llPow(2, 47))));
    }
}
