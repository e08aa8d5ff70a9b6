// Writes an order as JSON, reads its fields back, and amends it. LuaJIT has no JSON, so there is no port to Lua.
integer REPEAT = 10000;

list PRODUCTS = ["Oak chair", "Lamp", "Rug \"Persia\"", "Bookshelf", "Fern"];

string order(integer n)
{
    list lines;
    integer i;
    for (i = 0; i < 2 + n % 3; ++i)
        lines += llList2Json(JSON_OBJECT, ["name", llList2String(PRODUCTS, (n + i) % 5), "price", 50 + (n * i) % 400, "count", i + 1]);
    string buyer = llList2Json(JSON_OBJECT, ["name", "Resident " + (string)(n % 100), "member", JSON_TRUE]);
    return llList2Json(JSON_OBJECT, ["id", n, "buyer", buyer, "lines", llList2Json(JSON_ARRAY, lines), "status", "new"]);
}

string settle(string request)
{
    list lines = llJson2List(llJsonGetValue(request, ["lines"]));
    integer total;
    integer i;
    for (i = 0; i < llGetListLength(lines); ++i)
    {
        string line = llList2String(lines, i);
        total += (integer)llJsonGetValue(line, ["price"]) * (integer)llJsonGetValue(line, ["count"]);
    }
    if (llJsonValueType(request, ["buyer", "member"]) == JSON_TRUE) total -= total / 10;
    request = llJsonSetValue(request, ["status"], "paid by " + llJsonGetValue(request, ["buyer", "name"]));
    return llJsonSetValue(request, ["total"], (string)total);
}

default
{
    state_entry()
    {
        integer sum;
        integer r;
        for (r = 0; r < REPEAT; ++r)
        {
            string reply = settle(order(r));
            sum = sum * 31 + llStringLength(reply) + (integer)llJsonGetValue(reply, ["total"]);
        }
        llOwnerSay("json " + (string)sum);
    }
}
