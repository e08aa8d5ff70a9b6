__LINE__
#line 100
__LINE__

__LINE__
#define START 7
#line START "other.lsl"
__LINE__ __FILE__
#if 0
#line 500 "dead.lsl"
#endif
__LINE__
#line \
  20
__LINE__ __FILE__
