/* Port of followers.lsl. gcc -O2 -fwrapv; argument: REPEAT. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { float x, y, z; } vec;

static const float STEP = 0.125f;
static vec dog_pos, dog_vel, cat_pos, cat_vel;

static inline vec add(vec a, vec b) { return (vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec sub(vec a, vec b) { return (vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec scale(vec a, float f) { return (vec){a.x * f, a.y * f, a.z * f}; }

static inline vec limit(vec v, float most)
{
    float length = sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
    return length > most ? scale(v, most / length) : v;
}

static inline vec steer(vec pos, vec vel, vec goal)
{
    vec wanted = limit(scale(sub(goal, pos), 0.5f), 3);
    return add(vel, scale(limit(sub(wanted, vel), 2), STEP));
}

static void step(vec target)
{
    dog_vel = steer(dog_pos, dog_vel, target);
    cat_vel = steer(cat_pos, cat_vel, add(dog_pos, (vec){2, 1, 3}));
    dog_pos = add(dog_pos, scale(dog_vel, STEP));
    cat_pos = add(cat_pos, scale(cat_vel, STEP));
}

int main(int argc, char **argv)
{
    if (argc != 2) return 2;
    int repeat = atoi(argv[1]);
    int sum = 0;
    for (int r = 0; r < repeat; ++r) {
        vec target = {10 + r % 7 * 5, 20 + r % 5 * 6, 22 + r % 3};
        for (int i = 0; i < 400; ++i) step(target);
        sum = sum * 31 + (int)(cat_pos.x + cat_pos.y + cat_pos.z + 0.5f);
    }
    printf("followers %d\n", sum);
    return 0;
}
