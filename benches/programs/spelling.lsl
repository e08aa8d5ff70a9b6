// Edit distances from a misspelt word to each known one: characters compared, and a row replaced in place.
integer REPEAT = 8000;

list WORDS = ["teleport", "inventory", "animation", "landmark", "notecard", "attachment", "gesture", "texture"];

integer min(integer a, integer b)
{
    if (a < b) return a;
    return b;
}

integer distance(string a, string b)
{
    integer columns = llStringLength(b);
    list row;
    integer i;
    integer j;
    for (j = 0; j <= columns; ++j) row += j;
    for (i = 0; i < llStringLength(a); ++i)
    {
        string char = llGetSubString(a, i, i);
        integer diagonal = llList2Integer(row, 0);
        row = llListReplaceList(row, [i + 1], 0, 0);
        for (j = 1; j <= columns; ++j)
        {
            integer above = llList2Integer(row, j);
            integer cost = diagonal;
            if (char != llGetSubString(b, j - 1, j - 1)) ++cost;
            row = llListReplaceList(row, [min(cost, min(above, llList2Integer(row, j - 1)) + 1)], j, j);
            diagonal = above;
        }
    }
    return llList2Integer(row, columns);
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
        {
            string typed = llInsertString(llDeleteSubString(llList2String(WORDS, r % 8), r % 7, r % 7), r % 5, "e");
            for (i = 0; i < llGetListLength(WORDS); ++i) sum = sum * 31 + distance(typed, llList2String(WORDS, i));
        }
        llOwnerSay("spelling " + (string)sum);
    }
}
