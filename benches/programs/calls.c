/* Port of calls.lsl. gcc -O2 -fwrapv; argument: REPEAT. */
#include <stdio.h>
#include <stdlib.h>

static int min(int a, int b) { if (a < b) return a; return b; }
static int max(int a, int b) { if (a > b) return a; return b; }
static int clamp(int n, int low, int high) { return min(max(n, low), high); }
static int distance(int a, int b) { return abs(a - b); }
static int mix(int hash, int n) { return (hash * 33) ^ n; }
static int isOdd(int n) { return n & 1; }

int main(int argc, char **argv)
{
    if (argc != 2) return 2;
    int repeat = atoi(argv[1]);
    int hash = 5381;
    for (int r = 0; r < repeat; ++r)
        for (int i = 0; i < 1000; ++i) {
            hash = mix(hash, clamp(distance(i, r & 511), 10, 400));
            if (isOdd(i) != 0) hash = mix(hash, r);
        }
    printf("calls %d\n", hash);
    return 0;
}
