// Text outside ASCII: a scrolling sign, whose every frame is transliterated a character at a time.
integer REPEAT = 20000;

string CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщыэюя";
list LATIN = [
    "a", "b", "v", "g", "d", "e", "ë", "ž", "z", "i", "j", "k", "l", "m", "n", "o",
    "p", "r", "s", "t", "u", "f", "ch", "c", "č", "š", "šč", "y", "è", "ju", "ja"
];
string GREETING = "добро пожаловать в наш магазин ★ сегодня скидки на шляпы, плащи и ёлочные игрушки → второй этаж ♥ ";

string transliterate(string text)
{
    string result;
    integer length = llStringLength(text);
    integer i;
    for (i = 0; i < length; ++i)
    {
        string char = llGetSubString(text, i, i);
        integer at = llSubStringIndex(CYRILLIC, char);
        if (~at) result += llList2String(LATIN, at);
        else result += char;
    }
    return result;
}

default
{
    state_entry()
    {
        string sign = GREETING;
        integer sum;
        integer r;
        for (r = 0; r < REPEAT; ++r)
        {
            sign = llGetSubString(sign, 1, -1) + llGetSubString(sign, 0, 0);
            string shown = transliterate(llGetSubString(sign, 0, 47));
            sum = sum * 31 + llStringLength(shown) + llSubStringIndex(shown, "š");
        }
        llOwnerSay("unicode " + (string)sum);
    }
}
