#define ONE 1
#define BOTH(a, b) a and b
#if defined(ONE) and not defined(TWO)
yes1
#else
no1
#endif
#if 0 or not ONE
yes2
#else
no2
#endif
#if not not 7
yes3
#else
no3
#endif
#if 1 or 0 and 0
yes4
#else
no4
#endif
#if BOTH(1, 0)
yes5
#else
no5
#endif
#if (6 bitand 3) == 2
yes6
#else
no6
#endif
#if (4 bitor 1) == 5
yes7
#else
no7
#endif
#if 5 xor 5
yes8
#else
no8
#endif
#if compl 0 == -1
yes9
#else
no9
#endif
#if 1 not_eq 1
yes10
#else
no10
#endif
#if not (0) and not -0
yes11
#else
no11
#endif
integer and = or + not;
