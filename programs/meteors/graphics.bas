# The UDGs, eight bytes each, and g$, which is a row of hills.

@graphics: RESTORE @shapes: FOR n=0 TO 55: READ b: POKE USR "a"+n,b: NEXT n
LET g$="": FOR n=1 TO 16: LET g$=g$+"\f\g": NEXT n: RETURN

# A is the ship, B a rock, C a crystal, D an explosion and E a star.
@shapes: DATA 24,24,60,165,231,255,219,129
DATA 60,110,223,255,251,183,126,28
DATA 0,60,90,255,90,52,24,0
DATA 145,82,0,219,24,36,82,137
DATA 0,0,0,16,0,0,0,0

# F and G are the two halves of a hill.
DATA 0,1,7,31,127,255,255,255
DATA 0,128,208,234,245,254,255,255
