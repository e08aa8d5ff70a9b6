is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

list log;
default
{
    state_entry()
    {
        is([llLinksetDataWrite("a", "1"), llLinksetDataWrite("a", "1"), llLinksetDataWrite("", "1")], [0, 5, 2]);
        is([llLinksetDataWriteProtected("p", "é", "pw"), llLinksetDataAvailable()], [0, 131072 - 2 - 35]);
        is([llLinksetDataRead("a"), llLinksetDataRead("p"), llLinksetDataReadProtected("p", "pw"), llLinksetDataReadProtected("a", "pw")], ["1", "", "é", ""]);
        is([llLinksetDataWrite("p", "x"), llLinksetDataDelete("p"), llLinksetDataDeleteProtected("a", "pw")], [3, 3, 3]);
        is([llLinksetDataDelete("a"), llLinksetDataDelete("a"), llLinksetDataDeleteProtected("p", "pw")], [0, 4, 0]);
        llLinksetDataWrite("k1", "v");
        llLinksetDataWrite("k2", "v");
        llLinksetDataWrite("K0", "v");
        llLinksetDataWriteProtected("k3", "v", "pw");
        is(llLinksetDataListKeys(0, 0) + llLinksetDataListKeys(1, 1), ["K0", "k1", "k2", "k3", "k1"]);
        is(llLinksetDataFindKeys("^k\\d", 1, -1) + llLinksetDataFindKeys("(", 0, 0), ["k2", "k3"]);
        is([llLinksetDataCountKeys(), llLinksetDataCountFound("^k"), llLinksetDataCountFound("")], [4, 3, 0]);
        is(llLinksetDataDeleteFound("^k", ""), [2, 1]);
        llLinksetDataReset();
        is([llLinksetDataAvailable()], [131072]);
        llOwnerSay("done");
    }
    linkset_data(integer action, string name, string value) { log += (string)action + " " + name + " " + value; }
}
