/* Port of branches.lsl. gcc -O2 -fwrapv; argument: REPEAT. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 2) return 2;
    int repeat = atoi(argv[1]);
    int a = 1, b = 2;
    for (int r = 0; r < repeat; ++r)
        for (int i = 0; i < 1000; ++i) {
            int order = (i * 7 + r) % 12;
            if (order == 0) a += b;
            else if (order == 1) b ^= a;
            else if (order == 2) a -= i;
            else if (order == 3) b = b << 1 | 1;
            else if (order == 4) a = ~a;
            else if (order == 5 || order == 6) b += order;
            else if (order == 7) a = a >> 2;
            else if (order == 8) b -= r;
            else if (order > 9 && i < 500) a += 3;
            else b = -b;
        }
    printf("branches %d\n", a ^ b);
    return 0;
}
