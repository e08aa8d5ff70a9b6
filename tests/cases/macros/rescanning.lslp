#define self self + 1
#define ping pong + 1
#define pong ping * 2
#define twice(x) x + x
#define apply(f, x) f(x)
#define alias twice
#define opened twice(
#define again(x) again(x) - x
#define chain(x) x * next
#define next(x) chain(x)
#define nothing
#define id(x) x
; self; ping; pong;
twice(twice(3)); apply(twice, 4); alias(5); opened 6); twice; twice
(7);
again(again(1)); chain(2)(9); id(id)(8); id(self); twice nothing (1);
-id(-1); id(a)id(b); twice((1, 2)); "twice(1)";
#undef twice
twice(1); alias(2);
