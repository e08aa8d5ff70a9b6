#if -1 < 0u
yes1
#else
no1
#endif
#if -1 < 0
yes2
#else
no2
#endif
#if -1 > 0UL
yes3
#else
no3
#endif
#if 0xFFFFFFFFFFFFFFFF > 0
yes4
#else
no4
#endif
#if ~0u >> 63 == 1
yes5
#else
no5
#endif
#if ~0 >> 63 == -1
yes6
#else
no6
#endif
#if -1 >> 1u < 0
yes7
#else
no7
#endif
#if -2 / 2u > 0
yes8
#else
no8
#endif
#if -7 % 4u == 1
yes9
#else
no9
#endif
#if -7 % 4 == -3
yes10
#else
no10
#endif
#if (1 ? -1 : 0u) > 0
yes11
#else
no11
#endif
#if (0u < 1) - 2 < 0
yes12
#else
no12
#endif
#if !0u - 2 < 0
yes13
#else
no13
#endif
#if -1u > 0
yes14
#else
no14
#endif
#if 18446744073709551615u * 18446744073709551615u == 1
yes15
#else
no15
#endif
#if (1 ? -1 : 1u / 0) > 0
yes16
#else
no16
#endif
