#define LEVEL 3
#define EMPTY
#define above(a, b) ((a) > (b))
;
#if LEVEL > 5
    one
#elif above(LEVEL, 2) && defined EMPTY && !defined(ABSENT)
    two
    #ifndef LEVEL
        #error never
    #else
        three
    #endif
#elif 1 / 0
    four
#else
    five
#endif
#if 0
    #if ( not even an expression
    #else
        six
    #endif
    #include "absent"
#endif
#if ABSENT == 0 && 1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && 010 == 8 && -7 / 2 == -3 && ~0 == -1
    seven
#endif
#if 0 && 1 / 0 || (LEVEL ? 2 : 1 / 0) == 2
    eight
#endif
#if 1 || 0 && 0
    nine
#endif
  #  ifdef \
     LEVEL // A comment.
    ten
#endif /* Another. */
/*
#define LEVEL 4
*/
LEVEL
