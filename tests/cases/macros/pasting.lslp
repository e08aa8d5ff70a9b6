#define text(x) #x
#define expanded(x) text(x)
#define join(a, b) a ## b
#define join3(a, b, c) [a ## b ## c]
#define late(a, b) join(a, b)
#define LOW 1
#define HIGHLOW "both"
#define class$member(x) class$ ## x
#define class$size 12
; text(LOW); expanded(LOW); text(  a   +  b ); text(f("q\n", "\\")); text();
text(a /* gone */ b
     c);
join(HIGH, LOW); late(HIGH, LOW); join(1, 2); join(+, =); join(, x); join(x, );
join3(1, 2, 3); join3(, 4, 5); join3(6, , 7); join3(8, 9, ); join3(, , );
class$member(size); __LINE__; expanded(__LINE__); __COUNTER__; __COUNTER__;
