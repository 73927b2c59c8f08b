# Meteors: dodge the red rocks, and catch the cyan crystals.
#
# code: scroll.bin 60000
# screen: title.png
# autostart: @load
# joystick: qaop
# hint: O steers left and P steers right. Catch the crystals, and dodge the rocks
#
# Everything falls from row 1 to row 19, and the ship flies on row 20, at column x. A thing is
# known by its colours: ATTR is 66 for a rock and 69 for a crystal.
#
# IN sees O and P even while another key is down, as INKEY$ would not.
#
# The ROM searches for a line from the top, so the loop comes first.

@loop: LET k=IN 57342: LET k=k-4*INT (k/4): LET dx=(k=2 AND x<31)-(k=1 AND x>0)
IF dx THEN PRINT AT 20,x;" ";AT 20,x+dx; INK 6;"\a": LET x=x+dx
@look: LET ahead=ATTR (19,x): LET miles=miles+USR 60000
IF ahead=66 THEN GO TO @crash
IF ahead=69 THEN LET score=score+10: GO SUB @panel: BEEP .02,24

# There are more rocks further on, and every fourth one is aimed at the ship.
LET c=INT (RND*32): LET beat=beat+1: IF beat=4 THEN LET beat=0: PRINT AT 1,c; INK 5;"\c": LET c=x
PRINT AT 1,31-c; INK 7; BRIGHT 0;"\e";AT 1,c; INK 2; BRIGHT 1;"\b"
IF miles>150 THEN PRINT AT 1,RND*31; INK 2;"\b"
GO TO @loop

@crash: LET lives=lives-1: GO SUB @panel: PRINT AT 20,x; INK 6; PAPER 2;"\d"
FOR n=0 TO -20 STEP -4: BEEP .04,n: NEXT n
IF lives THEN GO TO @launch
IF score>best THEN LET best=score
PRINT AT 9,10; PAPER 2;" GAME  OVER ";AT 11,10;"BEST ";best: PAUSE 25

@title: PRINT AT 21,0; PAPER 1;"  O left  P right  SPACE start  "
@wait: IF INKEY$<>" " THEN GO TO @wait
LET score=0: LET lives=3: LET miles=0: LET beat=0
@launch: CLS: LET x=16: GO SUB @panel
PRINT AT 21,0; INK 4;g$;AT 20,x; INK 6;"\a": GO TO @loop

@panel: PRINT AT 0,0; PAPER 1;" SCORE ";score;TAB 27; INK 6;"\a\a\a"( TO lives);TAB 31;" ": RETURN

@load: BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLEAR 59999
LOAD "" CODE: LOAD "" SCREEN$
GO SUB @graphics: LET best=0: RANDOMIZE: GO TO @title

# include: graphics.bas
