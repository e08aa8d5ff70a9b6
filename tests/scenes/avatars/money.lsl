is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    state_entry()
    {
        llGiveMoney(llGetOwner(), 1);
        llSetPayPrice(7, [1, 2]);
        llTransferLindenDollars(llGetOwner(), 1);
        llRequestPermissions(llGetOwner(), PERMISSION_DEBIT);
    }
    money(key payer, integer amount)
    {
        is([amount, llGiveMoney(payer, 1), llGiveMoney(payer, 0)], [5, 0, 0]);
        llTransferLindenDollars(payer, 2);
        llTransferLindenDollars(NULL_KEY, 1);
        llTransferLindenDollars(llGetKey(), 1);
        llTransferLindenDollars(payer, 1000);
    }
    transaction_result(key id, integer success, string data) { llOwnerSay((string)success + " " + data); }
}
