// Will it fit? The same script lives in 64 KiB and dies in 16 KiB:
//   lslvm run samples/guestbook.lsl
//   lslvm run samples/guestbook.lsl --backend interp
list visitors;

remember(key visitor)
{
    visitors += visitor;
}

default
{
    state_entry()
    {
        integer count;
        for (count = 1; count <= 400; ++count)
        {
            remember(llGenerateKey());
            if (count % 100 == 0)
            {
                llOwnerSay((string)count + " visitors, " + (string)llGetFreeMemory() + " bytes free");
            }
        }
    }
}
