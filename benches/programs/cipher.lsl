// A Vigenere cipher, which looks each character up in an alphabet and appends another.
integer REPEAT = 5000;

string ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ";
string MESSAGE = "Meet me at the old lighthouse at 9, and bring the key to box 42. Tell nobody: the Harbour Master is listening!";

string shift(string text, string password, integer direction)
{
    integer size = llStringLength(ALPHABET);
    string result;
    integer i;
    for (i = 0; i < llStringLength(text); ++i)
    {
        string char = llGetSubString(text, i, i);
        integer at = llSubStringIndex(ALPHABET, char);
        if (at != -1)
        {
            integer k = i % llStringLength(password);
            at = (at + size + direction * llSubStringIndex(ALPHABET, llGetSubString(password, k, k))) % size;
            char = llGetSubString(ALPHABET, at, at);
        }
        result += char;
    }
    return result;
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        for (r = 0; r < REPEAT; ++r)
        {
            string password = "Gull" + (string)r;
            string secret = shift(MESSAGE, password, 1);
            if (shift(secret, password, -1) == MESSAGE) sum = sum * 31 + llOrd(secret, r % 100);
        }
        llOwnerSay("cipher " + (string)sum);
    }
}
