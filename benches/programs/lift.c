/* Port of lift.lsl. gcc -O2 -fwrapv; argument: REPEAT. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { IDLE, MOVING, OPEN };

static int seed = 11, mode, level, direction = 1, calls, delay, stops, travelled;

static int random_below(int below)
{
    seed = (seed * 75 + 74) % 65537;
    return seed % below;
}

static bool is_called(int at) { return ((calls >> at) & 1) != 0; }

static int calls_ahead(void)
{
    if (direction > 0) return calls >> (level + 1);
    return calls & ((1 << level) - 1);
}

static void enter(int next, int ticks)
{
    mode = next;
    delay = ticks;
}

static void open_doors(void)
{
    calls &= ~(1 << level);
    ++stops;
    enter(OPEN, 2);
}

static void choose(void)
{
    if (is_called(level)) open_doors();
    else if (calls != 0) {
        if (calls_ahead() == 0) direction = -direction;
        enter(MOVING, 1);
    }
}

static void move(void)
{
    level += direction;
    ++travelled;
    choose();
}

static void tick(void)
{
    if (random_below(8) == 0) calls |= 1 << random_below(12);
    if (delay > 0) --delay;
    else if (mode == IDLE) choose();
    else if (mode == MOVING) move();
    else enter(IDLE, 0);
}

int main(int argc, char **argv)
{
    if (argc != 2) return 2;
    int repeat = atoi(argv[1]);
    for (int r = 0; r < repeat; ++r)
        for (int i = 0; i < 1000; ++i) tick();
    printf("lift %d\n", stops * 31 + travelled);
    return 0;
}
