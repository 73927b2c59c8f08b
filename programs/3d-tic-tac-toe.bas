# 3-D Tic-Tac-Toe, by Warren Fricke. The listing below is his, exactly as published.
#
# Lines 500-580 need SCREEN$ to work as it does on the Timex 2068. See the README.
# rom-fix: screen
# hint: To move, click a cell, or press a plane (1, 2 or 3) and then Q W E / A S D / Z X C
# hint: Any key skips the title. ENTER starts a new game
#
# A click on a cell presses its two keys.
# button: 3,4-5,6 1q
# button: 5,6-7,8 1w
# button: 7,8-9,10 1e
# button: 6,4-8,6 1a
# button: 8,6-10,8 1s
# button: 10,8-12,10 1d
# button: 9,4-11,6 1z
# button: 11,6-13,8 1x
# button: 13,8-15,10 1c
# button: 3,12-5,14 2q
# button: 5,14-7,16 2w
# button: 7,16-9,18 2e
# button: 6,12-8,14 2a
# button: 8,14-10,16 2s
# button: 10,16-12,18 2d
# button: 9,12-11,14 2z
# button: 11,14-13,16 2x
# button: 13,16-15,18 2c
# button: 3,20-5,22 3q
# button: 5,22-7,24 3w
# button: 7,24-9,26 3e
# button: 6,20-8,22 3a
# button: 8,22-10,24 3s
# button: 10,24-12,26 3d
# button: 9,20-11,22 3z
# button: 11,22-13,24 3x
# button: 13,24-15,26 3c

   2 REM ** THREE-DIMENSIONAL                TIC-TAC-TOE                         for                     SPECTRUM or TS 2068                 A version  by                   Warren Fricke
   3 REM **  "A-22"
   5 BORDER 1: PAPER 6: CLS
  10 FOR j=USR CHR$ 144 TO USR CHR$ 144+15: READ a: POKE j,a: NEXT j
  30 GO SUB 1000
  40 GO SUB 2000
  50 RANDOMIZE : LET p=1-(1 AND RND<.5): LET t=0
  60 IF p=1 THEN PRINT AT 0,0;"RIGH";AT 0,30; INK 2;"O": LET m$=CHR$ 144: LET i=2: BEEP .08,0
  70 IF p=0 THEN PRINT AT 0,0;" LEF";AT 0,30; INK 1;"+": LET m$=CHR$ 145: LET i=1: BEEP .08,12
 400 REM **PRINT PLAYER'S PIECES
 410 PAUSE 0
 420 LET a=PEEK 23559: IF a=13 THEN CLS : GO TO 40
 425 IF a<49 OR a>51 THEN GO TO 410
 430 PAUSE 0
 440 LET b=PEEK 23559: IF b=13 THEN CLS : GO TO 40
 445 IF t=0 AND a=50 AND b=115 THEN GO TO 600
 450 LET c=8*(a-49)
 500 IF b=97 THEN PRINT AT 7,5+c; INK i;m$ AND SCREEN$ (7,5+c)=CHR$ 32
 510 IF b=99 THEN PRINT AT 14,9+c; INK i;m$ AND SCREEN$ (14,9+c)=CHR$ 32
 520 IF b=100 THEN PRINT AT 11,9+c; INK i;m$ AND SCREEN$ (11,9+c)=CHR$ 32
 530 IF b=101 THEN PRINT AT 8,9+c; INK i;m$ AND SCREEN$ (8,9+c)=CHR$ 32
 540 IF b=113 THEN PRINT AT 4,5+c; INK i;m$ AND SCREEN$ (4,5+c)=CHR$ 32
 550 IF b=115 THEN PRINT AT 9,7+c; INK i;m$ AND SCREEN$ (9,7+c)=CHR$ 32
 560 IF b=119 THEN PRINT AT 6,7+c; INK i;m$ AND SCREEN$ (6,7+c)=CHR$ 32
 570 IF b=120 THEN PRINT AT 12,7+c; INK i;m$ AND SCREEN$ (12,7+c)=CHR$ 32
 580 IF b=122 THEN PRINT AT 10,5+c; INK i;m$ AND SCREEN$ (10,5+c)=CHR$ 32
 590 IF b<97 OR b=98 OR b=114 OR b=121 OR (b<119 AND b>115) OR (b<113 AND b>101) THEN GO TO 430
 600 LET p=NOT p: LET t=1: GO TO 60
1000 REM **TITLE & INSTRUCTIONS
1010 PRINT AT 2,7;"THREE-DIMENSIONAL";AT 4,9;"TIC-TAC-TOE"
1020 PRINT AT 7,3;"This version does not keep   score nor determine a winner.   Players must do this themselves,as the rules may vary."
1030 PRINT AT 11,3;"The computer determines ran- domly whether LEFT or RIGHT     starts the game."
1040 PRINT AT 14,3;"Computer will keep tract of  whose turn it is. Players alter-nate."
1045 PRINT AT 17,3;"Use the ENTER key only to    start a new game."
1050 PRINT AT 20,3;"Stand by."
1100 PLOT 56,150: DRAW 136,0
1110 PLOT 72,134: DRAW 88,0
1120 PAUSE 800: CLS
1130 RETURN
2000 REM ** 3-D BOARD
2010 FOR m=36 TO 164 STEP 64
2020 FOR n=160 TO 88 STEP -24
2030 PLOT m,n: DRAW 48,-48
2070 NEXT n: NEXT m
2200 LET m=124
2210 FOR n=36 TO 212 STEP 16
2215 PLOT n,m-n: DRAW 0,72
2220 IF n=84 THEN LET m=188
2230 IF n=148 THEN LET m=252
2240 NEXT n
2250 FOR n=20 TO 212 STEP 64
2260 PLOT n,88: DRAW 16,0
2270 NEXT n
2290 PRINT AT 0,4;"T-HAND PLAYER'S TURN. USE"
2300 PRINT AT 2,3;1;AT 2,11;2;AT 2,19;3;AT 16,11;1;AT 16,19;2;AT 16,27;3
2310 PRINT AT 18,0;"Just touch two keys: 1,2, or 3 &  one letter key. Use the ENTER key only to start a new game. Gowhen ready."
2350 RETURN
3000 DATA 48,76,68,66,66,34,50,12,144,80,48,16,24,20,18,17
