string hash(string algorithm) { return llComputeHash("abc", algorithm); }
string sign(string algorithm) { return llHMAC("key", "abc", algorithm); }

default
{
    state_entry() {}
}
