// Arithmetic in a loop, to set the back ends side by side:
//   lslvm bench samples/primes.lsl
integer is_prime(integer number)
{
    integer divisor;
    for (divisor = 3; divisor * divisor <= number; divisor += 2)
    {
        if (number % divisor == 0) return FALSE;
    }
    return TRUE;
}

default
{
    state_entry()
    {
        integer found = 1; // 2 is the only even prime.
        integer number;
        for (number = 3; number < 200000; number += 2) found += is_prime(number);
        llOwnerSay("There are " + (string)found + " primes below 200,000.");
    }
}
