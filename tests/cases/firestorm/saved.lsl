//start_unprocessed_text
/*/|/ A counter. /|* Nested *|/ marks, and a *|| b.
#define STEP 2
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
integer index = 5;
integer total;
list seen;

spare() { index = 0; }

add(integer amount) { total += amount * STEP; }

string name(integer n) {
    switch (n) {
        case 2: return "two";
        case 10: break;
        default: return "what??!";
    }
    return "ten";
}

default {
    state_entry() {
        add(1);
        seen[0] = name(total);
        list stamp = [__DATE__, __TIME__, __UNIXTIME__, __AGENTNAME__, TEXT(__AGENTIDRAW__), __SHORTFILE__, __LINE__];
        llOwnerSay((string)seen[0] + " http:/|/example.com " + string(llGetMemoryLimit()));
    }
}
*/
//end_unprocessed_text
//nfo_preprocessor_version 0
//program_version Firestorm-Releasex64 7.1.0 - Ann Tester
//last_compiled 03/04/2024 05:06:07
//lsl2


integer total;
list seen;
string name(integer n) {
    {if((n) == (10))jump cQ81xz;
if((n) == (2))jump c0aB3k;
jump cZZ4pe;

        @c0aB3k;
 return "two";
        @cQ81xz;
 jump c7mm2A;
        @cZZ4pe; return "what|";

@c7mm2A;
}
    return "ten";
}
list lazy_list_set(list L, integer i, list v)
{
    return llListReplaceList(L, v, i, i);
}
add(integer amount) { total += amount * 2; }

//#line 22 "C:\\Firestorm\\Counter"
default {
    state_entry() {
        add(1);
        seen=lazy_list_set(seen,0,[name(total)]);
        list stamp = ["Mar  4 2024", "05:06:07", 1709528767, "Ann Tester", "a2e76fcd-9360-4f6d-a924-000000000003", "Counter", 26];
        llOwnerSay(llList2String(seen,0) + " http://example.com " + ((string)(llGetMemoryLimit())));
    }
}
