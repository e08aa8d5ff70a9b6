#define all(...) [__VA_ARGS__]
#define rest(first, ...) [__VA_ARGS__]
#define shown(...) #__VA_ARGS__
#define optional(first, ...) f(first, ## __VA_ARGS__)
#define named(items...) [items]
#define third(a, b, c, ...) c
#define count(...) third(__VA_ARGS__, 2, 1, 0)
#define none() 0
; all(); all(1); all(1, <2, 3, 4>, (5, 6)); rest(1); rest(1, 2, 3); shown(a,  b,c);
optional(1); optional(1, 2, 3); named(1, 2); count(a); count(a, b); none(); none( );
