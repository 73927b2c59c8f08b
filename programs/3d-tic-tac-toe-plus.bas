# 3-D Tic-Tac-Toe Plus has the planes, keys and closed centre of Warren Fricke's game. It also
# finds the lines, keeps the score and can play either side.
#
# autostart: 10
# mouse: on
# hint: Click a cell, or press a plane (1, 2 or 3), then Q W E / A S D / Z X C
# hint: ENTER starts a new game; M goes back to the menu
#
# Plane 1 has cells 1-9 in reading order, plane 2 has 10-18 and plane 3 has 19-27, so the
# centre is 14. Side 1 is X and side 2 is O.
#
#   b(cell)     0 if it is free, 1 for X and 4 for O, so a line's sum tells what is on it
#   w(sum+1)    what a move on such a line is worth to the computer
#   v(cell)     the total of that over the cell's lines, kept up to date move by move
#   c$(cell)    its keys, such as "2S"
#   y(cell), x(cell), h(cell)  the row, column and BRIGHT of its square
#   s(side), k(side)  its score and its colour
#   f$, g$      the cells of the lines that the last move made, and the move before it
#   cpu         the computer's side, or 0 with two players
#   most        1 if the most lines win, 0 if the first does
#
# The ROM searches from the start for both lines and variables, so those that must be quick
# come first.

  10 REM 3-D Tic-Tac-Toe Plus
  20 GO TO 9000

# Only a change counts, so a key or button that stays down acts once. The result is a
# character's code, in upper case, or -1 for a click at row,col.
 100 REM Wait for a key or a click
 110 LET key=CODE INKEY$: IF mouse THEN IF IN 64223=253 THEN LET key=-1
 120 IF key=held THEN GO TO 110
 130 LET held=key: IF NOT key THEN GO TO 110
 140 IF key<0 THEN LET col=INT (IN 64479/8): LET row=INT ((191-IN 65503)/8)
 150 IF key>=CODE "a" AND key<=CODE "z" THEN LET key=key-32
 160 RETURN

# The computer opens in a corner, since the centre is closed.
 200 REM Choose the computer's cell
 210 LET cell=1: IF NOT moves THEN RETURN
 220 LET best=-1: FOR c=1 TO 27: IF v(c)>best THEN LET best=v(c): LET cell=c
 230 NEXT c: RETURN

# A taken cell's value is put so low that its lines can never lift it back to 0.
 300 REM Look along the cell's lines
 310 LET v(cell)=-1e6: RESTORE 8000+cell: READ n
 320 FOR i=1 TO n: READ e,f: LET t=b(e)+b(f): IF t=u+u THEN GO SUB 900
 330 IF cpu THEN LET d=w(t+u+1)-w(t+1): IF d THEN LET v(e)=v(e)+d: LET v(f)=v(f)+d
 340 NEXT i: RETURN

 400 REM Draw side b's mark in cell c, in ink k on paper p
 410 LET y=y(c): LET x=x(c)
 420 PRINT PAPER p; INK k; BRIGHT h(c);AT y,x;p$(b,1);AT y+1,x;p$(b,2);AT y+2,x;p$(b,3): RETURN

 500 REM Take a turn
 510 PRINT PAPER k(side);AT 13,1;TAB 11;s$(side);"'s turn";TAB 30
 520 IF side=cpu THEN GO SUB 200: GO TO 700
 530 GO SUB 100: LET cell=0: IF key<0 THEN GO SUB 1200
 540 IF key=13 THEN GO TO 2000
 550 IF key=CODE "M" THEN GO TO 3000
 560 IF over THEN GO TO 530
 570 IF cell THEN GO TO 630
 580 IF key>=CODE "1" AND key<=CODE "3" THEN LET p=key-CODE "0": GO SUB 1100: GO TO 530
 590 IF key<0 THEN LET m$="Click on a free cell": GO TO 670
 600 IF NOT plane THEN LET m$="First a plane: 1, 2 or 3": GO TO 670
 610 FOR c=1 TO 9: IF key=CODE k$(c) THEN LET cell=9*plane-9+c
 620 NEXT c: IF NOT cell THEN LET m$="Now a letter: QWE ASD ZXC": GO TO 670
 630 LET p=0: GO SUB 1100
 640 IF b(cell) THEN LET m$="Cell "+c$(cell)+" is taken": GO TO 670
 650 IF moves OR cell<>14 THEN GO TO 700
 660 LET m$="No first move in the centre"
 670 PRINT #1;AT 1,1; PAPER 2; INK 7; BRIGHT 1;" ";m$;TAB 30;: BEEP .1,-12: GO TO 530

# A side's new lines stay yellow until it moves again, and then take the side's colour.
 700 REM Make the move
 710 LET u=3*side-2: LET b(cell)=u: LET moves=moves+1
 720 LET b=side: LET c=cell: LET p=7: LET k=k(b): GO SUB 400: BEEP .03,24-12*b
 730 LET p=k: LET k=7: FOR i=1 TO LEN g$: LET c=CODE g$(i): GO SUB 400: NEXT i
 740 LET g$=f$: LET f$="": GO SUB 300: IF f$<>"" THEN GO SUB 1000
 750 IF moves<27 AND (most OR NOT s(side)) THEN LET side=3-side: GO TO 510

# With the most lines to win, the two sides can end level.
 800 REM The game is over
 810 LET over=1: IF s(1)=s(2) THEN PRINT PAPER 4; INK 0;AT 13,1;TAB 13;"Draw";TAB 30: BEEP .2,7: BEEP .3,-5: GO TO 530
 820 PRINT PAPER 6; INK 0;AT 13,1;TAB 12;s$(1+(s(2)>s(1)));" wins";TAB 30
 830 BEEP .1,12: BEEP .1,16: BEEP .1,19: BEEP .3,24: GO TO 530

# Lines made by one move share only its cell, so f$ has that and then two cells for each line.
 900 REM Mark the line through cell, e and f
 910 IF f$="" THEN LET f$=CHR$ cell: LET p=6: LET k=k(b): LET c=cell: GO SUB 400
 920 LET f$=f$+CHR$ e+CHR$ f: LET c=e: GO SUB 400: LET c=f: GO TO 400

1000 REM Score the new lines, and say what they are
1010 LET n=(LEN f$-1)/2: LET s(b)=s(b)+n: LET e=CODE f$(2): LET f=CODE f$(3)
1020 LET m$=c$(e)+" "+c$(cell)+" "+c$(f)
1030 IF cell<e THEN LET m$=c$(cell)+" "+c$(e)+" "+c$(f)
1040 IF cell>f THEN LET m$=c$(e)+" "+c$(f)+" "+c$(cell)
1050 IF n>1 THEN LET m$="+"+STR$ n+" lines"
1060 PRINT AT 13+2*b,16;s(b);TAB 21; INK 6;m$;TAB 30: BEEP .05,28: RETURN

1100 REM Select plane p, or none
1110 IF plane THEN PRINT AT 2,10*plane-9;"    ";plane;"    "
1120 IF p THEN PRINT AT 2,10*p-9; PAPER 6; INK 0;"    ";p;"    "
1130 LET plane=p: INPUT "": RETURN

# Planes are 10 characters apart, so the gaps lie on multiples of 10.
1200 REM Turn a click into a cell or a key
1210 LET p=INT (col/10): LET c=col-10*p
1220 IF row>2 AND row<12 AND p<3 AND c THEN LET cell=9*p+3*INT (row/3-1)+INT ((c+2)/3)
1230 IF row>18 AND row<22 AND col>0 AND col<20 THEN LET key=13
1240 IF row>18 AND row<22 AND col>20 AND col<30 THEN LET key=CODE "M"
1250 RETURN

2000 REM Start a game
2010 CLS : DIM s(2): LET f$="": LET g$="": LET side=1: LET moves=0: LET over=0: LET plane=0
2020 PRINT AT 0,1; INK 6;"3-D PLUS";AT 0,15; INK 5;"First line wins" AND NOT most;" Most lines win" AND most
2030 PRINT AT 2,5;1;AT 2,15;2;AT 2,25;3
2040 FOR c=1 TO 27: RESTORE 8000+c: READ v(c): LET b(c)=0: LET y=y(c): LET x=x(c)
2050 PRINT PAPER 7; INK 0; BRIGHT h(c);AT y,x;"   ";AT y+1,x;" ";c$(c,2);" ";AT y+2,x;"   ": NEXT c
2060 FOR j=1 TO 2: LET a$=("Crosses" AND j=1)+("Noughts" AND j=2)
2070 IF cpu THEN LET a$=("Spectrum" AND j=cpu)+("You" AND j<>cpu)
2080 PRINT AT 13+2*j,1; PAPER k(j);" ";s$(j);" "; PAPER 0;" ";a$;TAB 16;0: NEXT j
2090 PRINT PAPER 7; INK 0;AT 19,1;TAB 20;AT 20,1; INK 2;"  ENTER"; INK 0;" New game";TAB 20;AT 21,1;TAB 20;
2100 PRINT PAPER 7; INK 0;AT 19,21;TAB 30;AT 20,21; INK 2;"  M"; INK 0;"enu";TAB 30;AT 21,21;TAB 30;
2110 GO TO 500

3000 REM The menu
3010 CLS : PRINT AT 1,6; INK 6;"3-D TIC-TAC-TOE"; INK 5;" PLUS"
3020 FOR j=1 TO 3: FOR c=0 TO 1: LET b=1+(c=(j<>2)): LET y=3+3*c: LET x=7*j-1+3*c
3030 PRINT PAPER 7; INK k(b);AT y,x;p$(b,1);AT y+1,x;p$(b,2);AT y+2,x;p$(b,3): NEXT c: NEXT j
3040 LET q$="Which rules?": LET a$="First line wins": LET b$="Most lines win": GO SUB 3500
3050 LET most=answer=2: LET cpu=0
3060 LET q$="How many players?": LET a$="One player": LET b$="Two players": GO SUB 3500
3070 IF answer=2 THEN GO TO 2000
3080 LET q$="First or second?": LET a$="Go first, as X": LET b$="Go second, as O": GO SUB 3500
3090 LET cpu=3-answer

# No cell has more than 13 lines. So a win outweighs any number of blocks, a block any number
# of threats, and a threat any number of lines that are empty or that the player has begun.
# Two threats at once are a fork, which is why forks come straight after blocks.
3100 LET own=3*cpu-2: LET foe=5-own
3110 LET w(2*own+1)=8000: LET w(2*foe+1)=600: LET w(own+1)=40: LET w(foe+1)=3: LET w(1)=1
3120 GO TO 2000

3500 REM Ask q$: answer is 1 for a$, 2 for b$
3510 PRINT AT 11,6;q$;TAB 26
3520 PRINT PAPER 7; INK 0;AT 13,6;TAB 26;AT 14,6; INK 2;" 1 "; INK 0;a$;TAB 26;AT 15,6;TAB 26
3530 PRINT PAPER 7; INK 0;AT 17,6;TAB 26;AT 18,6; INK 2;" 2 "; INK 0;b$;TAB 26;AT 19,6;TAB 26
3540 GO SUB 100: LET answer=key-CODE "0"
3550 IF key<0 THEN IF col>5 AND col<26 THEN LET answer=(row>12 AND row<16)+2*(row>16 AND row<20)
3560 IF answer<>1 AND answer<>2 THEN GO TO 3540
3570 BEEP .03,19: RETURN

# Line 8000+cell says how many lines pass through that cell, and then the other two cells of
# each, the lower first.
8000 REM The lines
8001 DATA 7, 2,3, 4,7, 5,9, 10,19, 11,21, 13,25, 14,27
8002 DATA 4, 1,3, 5,8, 11,20, 14,26
8003 DATA 7, 1,2, 5,7, 6,9, 11,19, 12,21, 14,25, 15,27
8004 DATA 4, 1,7, 5,6, 13,22, 14,24
8005 DATA 5, 1,9, 2,8, 3,7, 4,6, 14,23
8006 DATA 4, 3,9, 4,5, 14,22, 15,24
8007 DATA 7, 1,4, 3,5, 8,9, 13,19, 14,21, 16,25, 17,27
8008 DATA 4, 2,5, 7,9, 14,20, 17,26
8009 DATA 7, 1,5, 3,6, 7,8, 14,19, 15,21, 17,25, 18,27
8010 DATA 4, 1,19, 11,12, 13,16, 14,18
8011 DATA 5, 1,21, 2,20, 3,19, 10,12, 14,17
8012 DATA 4, 3,21, 10,11, 14,16, 15,18
8013 DATA 5, 1,25, 4,22, 7,19, 10,16, 14,15
8014 DATA 13, 1,27, 2,26, 3,25, 4,24, 5,23, 6,22, 7,21, 8,20, 9,19, 10,18, 11,17, 12,16, 13,15
8015 DATA 5, 3,27, 6,24, 9,21, 12,18, 13,14
8016 DATA 4, 7,25, 10,13, 12,14, 17,18
8017 DATA 5, 7,27, 8,26, 9,25, 11,14, 16,18
8018 DATA 4, 9,27, 10,14, 12,15, 16,17
8019 DATA 7, 1,10, 3,11, 7,13, 9,14, 20,21, 22,25, 23,27
8020 DATA 4, 2,11, 8,14, 19,21, 23,26
8021 DATA 7, 1,11, 3,12, 7,14, 9,15, 19,20, 23,25, 24,27
8022 DATA 4, 4,13, 6,14, 19,25, 23,24
8023 DATA 5, 5,14, 19,27, 20,26, 21,25, 22,24
8024 DATA 4, 4,14, 6,15, 21,27, 22,23
8025 DATA 7, 1,13, 3,14, 7,16, 9,17, 19,22, 21,23, 26,27
8026 DATA 4, 2,14, 8,17, 20,23, 25,27
8027 DATA 7, 1,14, 3,15, 7,17, 9,18, 19,23, 21,24, 25,26

9000 REM Set up
9010 DIM b(27): DIM v(27): DIM w(13): BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLS : PRINT AT 11,10;"One moment..."
9020 RESTORE 9500: FOR i=USR "a" TO USR "q"+7 STEP 4: READ e,f,t,d
9030 POKE i,e: POKE i+1,f: POKE i+2,t: POKE i+3,d: NEXT i
9040 LET u=0: LET c=0: LET x=0: LET y=0: LET b=0: LET p=0: LET k=0: LET best=0: LET cpu=0
9050 DIM p$(2,3,3): DIM y(27): DIM x(27): DIM h(27): LET key=0: LET held=0
# With no mouse its ports give whatever byte the display is fetching. Straight after PAUSE 1
# the display is in the top border and that is always 255, which the mouse's Y is not. The
# second test rules out a Kempston joystick, which answers on the same ports.
9060 PAUSE 1: LET mouse=IN 65503<255: IF IN 64223<252 THEN LET mouse=0
9070 DIM c$(27,2): DIM k(2): LET k(1)=2: LET k(2)=1: LET k$="QWEASDZXC": LET s$="XO"
9080 FOR e=1 TO 3: LET i=0: LET t=1: FOR y=3 TO 9 STEP 3: FOR x=10*e-9 TO 10*e-3 STEP 3
9090 LET c=c+1: LET i=i+1: LET y(c)=y: LET x(c)=x: LET h(c)=t: LET t=NOT t: LET c$(c)=CHR$ (48+e)+k$(i)
9100 NEXT x: NEXT y: NEXT e
9110 RESTORE 9400: FOR i=1 TO 3: READ p$(1,i),p$(2,i): NEXT i
9120 GO TO 3000

9400 REM The marks
9410 DATA "ⒶⒷⒸ","ⒿⓀⓁ"
9420 DATA "ⒹⒺⒻ","Ⓜ Ⓝ"
9430 DATA "ⒼⒽⒾ","ⓄⓅⓆ"

9500 REM Graphics A-I make the cross, and J-Q the ring
9510 DATA 0,0,0,4,14,31,15,7, 0,0,0,0,0,0,129,195, 0,0,0,32,112,248,240,224
9520 DATA 3,1,0,0,0,0,1,3, 231,255,255,126,126,255,255,231, 192,128,0,0,0,0,128,192
9530 DATA 7,15,31,14,4,0,0,0, 195,129,0,0,0,0,0,0, 224,240,248,112,32,0,0,0
9540 DATA 0,0,0,0,1,3,7,15, 0,0,0,126,255,255,255,195, 0,0,0,0,128,192,224,240
9550 DATA 15,31,30,30,30,30,31,15, 240,248,120,120,120,120,248,240
9560 DATA 15,7,3,1,0,0,0,0, 195,255,255,255,126,0,0,0, 240,224,192,128,0,0,0,0
