#define A 1
#define GRADE 'B'
#define same(a, b) a == b
#if 'A' == 65
yes1
#else
no1
#endif
#if GRADE - 'A' == A
yes2
#else
no2
#endif
#if ' ' == 32
yes3
#else
no3
#endif
#if '"' == 34 && '\"' == 34
yes4
#else
no4
#endif
#if '\'' == 39 && '\\' == 92
yes5
#else
no5
#endif
#if '\n' == 10 && '\t' == 9 && '\0' == 0
yes6
#else
no6
#endif
#if '\x41' == 'A' && '\101' == 'A'
yes7
#else
no7
#endif
#if same(',', 44) && same(')', 41)
yes8
#else
no8
#endif
#if '/'/'/' == 1
yes9
#else
no9
#endif
#if L'a' == 97
yes10
#else
no10
#endif
#if 'a' < 'A'
yes11
#else
no11
#endif
#if 0
#elif '#' == 35
"hash"
#endif
