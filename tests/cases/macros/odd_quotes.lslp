#if 0
5" nails
#endif
first
#if 0
6" nails, and it's
#else
say("second", ", ");
#endif
#ifdef ABSENT
#define LENGTH 7"
#elif 1
join(", ", "third");
#endif
#if 0
an " and then
say("/* no comment");
#endif
fourth /* a comment */
#if 0
if (c == '"') say("a quote");
#endif
"fifth"
#if 0
the last "
#endif
sixth
