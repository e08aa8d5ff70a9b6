// Reads formulas a character at a time into tokens, and evaluates them by recursive descent.
integer REPEAT = 20000;

string gSource;
integer gAt;
string gToken;
integer gWidth;

integer isDigit(string char)
{
    return char != "" && llSubStringIndex("0123456789", char) != -1;
}

integer isLetter(string char)
{
    return char != "" && llSubStringIndex("abcdefghijklmnopqrstuvwxyz", char) != -1;
}

string peek()
{
    if (gAt >= llStringLength(gSource)) return "";
    return llGetSubString(gSource, gAt, gAt);
}

advance()
{
    while (peek() == " ") ++gAt;
    gToken = peek();
    ++gAt;
    if (isDigit(gToken))
    {
        for (; isDigit(peek()); ++gAt) gToken += peek();
    }
    else if (isLetter(gToken))
    {
        for (; isLetter(peek()); ++gAt) gToken += peek();
    }
}

integer factor()
{
    string token = gToken;
    advance();
    if (token == "-") return -factor();
    if (token == "(")
    {
        integer value = expression();
        advance();
        return value;
    }
    if (token == "width") return gWidth;
    if (token == "height") return 24;
    return (integer)token;
}

integer term()
{
    integer value = factor();
    while (gToken == "*")
    {
        advance();
        value *= factor();
    }
    return value;
}

integer expression()
{
    integer value = term();
    while (gToken == "+" || gToken == "-")
    {
        string sign = gToken;
        advance();
        if (sign == "+") value += term();
        else value -= term();
    }
    return value;
}

integer evaluate(string source)
{
    gSource = source;
    gAt = 0;
    advance();
    return expression();
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        for (r = 0; r < REPEAT; ++r)
        {
            gWidth = r % 97;
            sum = sum * 31 + evaluate("2 * (width + height) - " + (string)r + " + -(width * 13 - 250) * (height + 1024)");
        }
        llOwnerSay("calculator " + (string)sum);
    }
}
