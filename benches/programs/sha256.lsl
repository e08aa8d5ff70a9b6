// SHA-256's compression function, with its constants, message schedule and state in lists.
integer REPEAT = 50000;

list K = [
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
    0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
    0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
    0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
    0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
    0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2
];

integer shiftRight(integer x, integer n)
{
    return (x >> n) & ~(-1 << (32 - n));
}

integer rotateRight(integer x, integer n)
{
    return shiftRight(x, n) | (x << (32 - n));
}

list compress(list hash, list w)
{
    integer i;
    for (i = 16; i < 64; ++i)
    {
        integer x = llList2Integer(w, i - 15);
        integer y = llList2Integer(w, i - 2);
        w += llList2Integer(w, i - 16) + llList2Integer(w, i - 7)
            + (rotateRight(x, 7) ^ rotateRight(x, 18) ^ shiftRight(x, 3))
            + (rotateRight(y, 17) ^ rotateRight(y, 19) ^ shiftRight(y, 10));
    }
    integer a = llList2Integer(hash, 0);
    integer b = llList2Integer(hash, 1);
    integer c = llList2Integer(hash, 2);
    integer d = llList2Integer(hash, 3);
    integer e = llList2Integer(hash, 4);
    integer f = llList2Integer(hash, 5);
    integer g = llList2Integer(hash, 6);
    integer h = llList2Integer(hash, 7);
    for (i = 0; i < 64; ++i)
    {
        integer t1 = h + (rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25))
            + ((e & f) ^ (~e & g)) + llList2Integer(K, i) + llList2Integer(w, i);
        integer t2 = (rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22))
            + ((a & b) ^ (a & c) ^ (b & c));
        h = g; g = f; f = e; e = d + t1;
        d = c; c = b; b = a; a = t1 + t2;
    }
    list mixed = [a, b, c, d, e, f, g, h];
    list next;
    for (i = 0; i < 8; ++i) next += llList2Integer(hash, i) + llList2Integer(mixed, i);
    return next;
}

default
{
    state_entry()
    {
        list hash = [0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19];
        integer r;
        for (r = 0; r < REPEAT; ++r) hash = compress(hash, hash + [r, 0x80000000, 0, 0, 0, 0, 0, 288]);
        llOwnerSay("sha256 " + llList2String(hash, 0));
    }
}
