#ifndef COMMON_LSL
#define COMMON_LSL

#define length(items) llGetListLength(items)
#define say(...) llSay(PUBLIC_CHANNEL, (string)[__VA_ARGS__])

#ifdef DEBUG
    #define trace(...) report(__SHORTFILE__, __LINE__, [__VA_ARGS__])
#else
    #define trace(...)
#endif

// It takes no memory unless something calls it.
report(string file, integer line, list words) {
    llOwnerSay(file + ":" + (string)line + ": " + (string)words);
}

#endif
