# Tic-tac-toe for two players, or for one against a computer that never loses.
#
# autostart: 10
# mouse: on
# hint: Press a cell's number, or click it. R restarts; M goes back to the menu
#
# The cells are numbered 1 to 9 in reading order. Side 1 is X and side 2 is O.
#
#   b(cell)     0 if it is free, 1 for X and 4 for O, so a line's sum tells what is on it
#   w(sum+1)    what a move on such a line is worth to the computer
#   v(cell)     the total of that over the cell's lines, kept up to date move by move
#   y(cell), x(cell)  the row and column of its tile, which is 6 characters square
#   cpu         the computer's side, or 0 with two players
#
# The ROM searches from the start for both lines and variables, so those that must be quick
# come first.

  10 REM Tic-tac-toe
  20 GO TO 9000

# Only a change counts, so a key or button that stays down acts once. The result is a
# character's code, in lower case, or -1 for a click at row,col.
 100 REM Wait for a key or a click
 110 LET key=CODE INKEY$: IF mouse THEN IF IN 64223=253 THEN LET key=-1
 120 IF key=held THEN GO TO 110
 130 LET held=key: IF NOT key THEN GO TO 110
 140 IF key<0 THEN LET col=INT (IN 64479/8): LET row=INT ((191-IN 65503)/8)
 150 IF key>=CODE "A" AND key<=CODE "Z" THEN LET key=key+32
 160 RETURN

# The most valuable cell is wrong in just one position: with X in opposite corners and O
# between them, a corner loses to a fork, so O takes an edge.
 200 REM Choose the computer's cell
 210 IF moves=3 AND b(5)=4 AND (b(1)+b(9)=2 OR b(3)+b(7)=2) THEN LET cell=2: RETURN
 220 LET best=-1: FOR c=1 TO 9: IF v(c)>best THEN LET best=v(c): LET cell=c
 230 NEXT c: RETURN

# A taken cell's value is put so low that its lines can never lift it back to 0.
 250 REM Look along the cell's lines
 260 LET v(cell)=-9999: RESTORE 8000+cell: READ n
 270 FOR i=1 TO n: READ e,f: LET t=b(e)+b(f): IF t=u+u THEN GO SUB 900
 280 IF cpu THEN LET d=w(t+u+1)-w(t+1): LET v(e)=v(e)+d: LET v(f)=v(f)+d
 290 NEXT i: RETURN

 300 REM Take a turn
 310 PRINT INK k(side);AT 10,23;s$(side);"'s turn"
 320 IF side=cpu THEN GO SUB 200: GO TO 400
 330 GO SUB 100: IF key<0 THEN GO SUB 700
 340 IF key=CODE "r" THEN GO TO 2000
 350 IF key=CODE "m" THEN GO TO 3000
 360 IF over THEN GO TO 330
 370 LET cell=key-CODE "0"
 380 IF cell<1 OR cell>9 THEN LET m$="Press 1-9, or click a cell": GO SUB 800: GO TO 330
 390 IF b(cell) THEN LET m$="Cell "+STR$ cell+" is taken": GO SUB 800: GO TO 330

 400 REM Make the move
 410 LET u=3*side-2: LET b(cell)=u: LET moves=moves+1: INPUT ""
 420 LET y=y(cell)+1: LET x=x(cell)+1: PAPER 1: INK k(side): GO SUB 600
 430 BEEP .03,24-12*side: GO SUB 250
 440 IF NOT over AND moves<9 THEN LET side=3-side: GO TO 310

 500 REM The game is over
 510 IF over THEN PRINT PAPER k(side); INK 0;AT 9,22;u$;AT 10,22;"  ";s$(side);" wins  ";AT 11,22;u$
 520 IF over THEN BEEP .1,12: BEEP .1,16: BEEP .1,19: BEEP .3,24: GO TO 330
 530 PRINT PAPER 4; INK 0;AT 9,22;u$;AT 10,22;"   Draw   ";AT 11,22;u$
 540 BEEP .2,7: BEEP .3,-5: LET over=1: GO TO 330

# The cross's lower slopes are its upper ones inverted, because a 128K has no graphics past S.
 600 REM Draw the side's mark at y,x
 610 IF side=1 THEN PRINT AT y,x;"ⓆⓇⓆⓇ";AT y+2,x;"Ⓠ██Ⓡ"; INVERSE 1;AT y+1,x;"Ⓡ  Ⓠ";AT y+3,x;"ⓇⓆⓇⓆ"
 620 IF side=2 THEN PRINT AT y,x;"ⒶⒷⒸⒹ";AT y+1,x;"ⒺⒻⒼⒽ";AT y+2,x;"ⒾⒿⓀⓁ";AT y+3,x;"ⓂⓃⓄⓅ"
 630 PAPER 0: INK 7: RETURN

# Tiles are 7 characters apart, so the gaps lie on multiples of 7.
 700 REM Turn a click into a key
 710 LET r=INT (row/7): LET c=INT (col/7)
 720 IF r>=0 AND r<3 AND c<3 AND row>7*r AND col>7*c THEN LET key=CODE "1"+3*r+c
 730 IF col>21 AND row>13 AND row<17 THEN LET key=CODE "r"
 740 IF col>21 AND row>17 AND row<21 THEN LET key=CODE "m"
 750 RETURN

 800 REM Refuse a move
 810 PRINT #1;AT 0,1; INK 7; PAPER 2; BRIGHT 1;" ";m$;TAB 0;: BEEP .1,-12: RETURN

 900 REM Light up the line through cell, e and f
 910 LET over=1: LET c=cell: GO SUB 920: LET c=e: GO SUB 920: LET c=f
 920 LET y=y(c): LET x=x(c): PAPER k(side): INK 1: GO SUB 1000
 930 LET y=y+1: LET x=x+1: GO TO 600

1000 REM Draw an empty tile at y,x
1010 PRINT AT y,x;t$;AT y+1,x;t$;AT y+2,x;t$;AT y+3,x;t$;AT y+4,x;t$;AT y+5,x;t$: RETURN

2000 REM Start a game
2010 CLS : LET side=1: LET moves=0: LET over=0: PAPER 1
2020 FOR c=1 TO 9: RESTORE 8000+c: READ v(c): LET b(c)=0: LET y=y(c): LET x=x(c)
2030 GO SUB 1000: PRINT AT y+1,x+1;c: NEXT c: PAPER 0
2040 PRINT AT 1,22; INK 6;"TIC"; INK 7;"TAC"; INK 5;"TOE"
2050 IF cpu THEN PRINT AT 4,22; INK k(3-cpu);s$(3-cpu);" You";AT 5,22; INK k(cpu);s$(cpu);" Spectrum"
2060 PRINT PAPER 7; INK 0;AT 14,22;u$;AT 15,22;" "; INK 2;"R"; INK 0;"estart  ";AT 16,22;u$
2070 PRINT PAPER 7; INK 0;AT 18,22;u$;AT 19,22;" "; INK 2;"M"; INK 0;"enu     ";AT 20,22;u$
2080 GO TO 300

3000 REM The menu
3010 CLS : PRINT AT 1,6; INK 6;"T I C"; INK 7;"  T A C  "; INK 5;"T O E"
3020 FOR c=1 TO 3: LET side=1+(c=2): LET y=3: LET x=7*c-1: PAPER 1: INK k(side): GO SUB 1000
3030 LET y=y+1: LET x=x+1: GO SUB 600: NEXT c
3040 LET q$="How many players?": LET a$="One player": LET b$="Two players": GO SUB 3500
3050 LET cpu=0: IF answer=2 THEN GO TO 2000
3060 LET q$="First or second?": LET a$="Go first, as X": LET b$="Go second, as O": GO SUB 3500
3070 LET cpu=3-answer

# A win outweighs any number of blocks, and a block outweighs all the rest. Then come lines
# that the computer has begun, lines that the player has begun, and empty ones.
3080 LET own=3*cpu-2: LET foe=5-own
3090 LET w(2*own+1)=1000: LET w(2*foe+1)=100: LET w(own+1)=3: LET w(foe+1)=2: LET w(1)=1
3100 GO TO 2000

3500 REM Ask q$: answer is 1 for a$, 2 for b$
3510 PRINT AT 11,6;q$;TAB 26
3520 PRINT PAPER 7; INK 0;AT 13,6;TAB 26;AT 14,6; INK 2;" 1 "; INK 0;a$;TAB 26;AT 15,6;TAB 26
3530 PRINT PAPER 7; INK 0;AT 17,6;TAB 26;AT 18,6; INK 2;" 2 "; INK 0;b$;TAB 26;AT 19,6;TAB 26
3540 GO SUB 100: LET answer=key-CODE "0"
3550 IF key<0 THEN IF col>5 AND col<26 THEN LET answer=(row>12 AND row<16)+2*(row>16 AND row<20)
3560 IF answer<>1 AND answer<>2 THEN GO TO 3540
3570 BEEP .03,19: RETURN

# Line 8000+cell says how many lines pass through that cell, and then the other two cells of each.
8000 REM The lines
8001 DATA 3, 2,3, 4,7, 5,9
8002 DATA 2, 1,3, 5,8
8003 DATA 3, 1,2, 5,7, 6,9
8004 DATA 2, 1,7, 5,6
8005 DATA 4, 1,9, 2,8, 3,7, 4,6
8006 DATA 2, 3,9, 4,5
8007 DATA 3, 1,4, 3,5, 8,9
8008 DATA 2, 2,5, 7,9
8009 DATA 3, 1,5, 3,6, 7,8

9000 REM Set up
9010 DIM b(9): DIM v(9): DIM w(13): BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLS : PRINT AT 11,10;"One moment..."
9020 RESTORE 9400: FOR i=USR "a" TO USR "r"+7 STEP 4: READ e,f,t,d
9030 POKE i,e: POKE i+1,f: POKE i+2,t: POKE i+3,d: NEXT i
9040 LET u=0: LET c=0: LET key=0: LET held=0
# With no mouse its ports give whatever byte the display is fetching. Straight after PAUSE 1
# the display is in the top border and that is always 255, which the mouse's Y is not. The
# second test rules out a Kempston joystick, which answers on the same ports.
9050 PAUSE 1: LET mouse=IN 65503<255: IF IN 64223<252 THEN LET mouse=0
9060 DIM y(9): DIM x(9): DIM k(2): DIM t$(6): DIM u$(10)
9070 FOR y=1 TO 15 STEP 7: FOR x=1 TO 15 STEP 7: LET c=c+1: LET y(c)=y: LET x(c)=x: NEXT x: NEXT y
9080 LET s$="XO": LET k(1)=6: LET k(2)=5: GO TO 3000

9400 REM Graphics A-P make the ring; Q and R are triangles
9410 DATA 0,0,1,3,7,15,31,63, 15,127,255,255,255,255,255,255
9420 DATA 240,254,255,255,255,255,255,255, 0,0,128,192,224,240,248,252
9430 DATA 63,127,127,127,255,255,255,255, 248,224,192,128,128,0,0,0
9440 DATA 31,7,3,1,1,0,0,0, 252,254,254,254,255,255,255,255
9450 DATA 255,255,255,255,127,127,127,63, 0,0,0,128,128,192,224,248
9460 DATA 0,0,0,1,1,3,7,31, 255,255,255,255,254,254,254,252
9470 DATA 63,31,15,7,3,1,0,0, 255,255,255,255,255,255,127,15
9480 DATA 255,255,255,255,255,255,254,240, 252,248,240,224,192,128,0,0
9490 DATA 1,3,7,15,31,63,127,255, 128,192,224,240,248,252,254,255
