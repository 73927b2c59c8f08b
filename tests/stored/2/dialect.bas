# dialect: typein
# name: odd\{13}one
# autostart: 10
  10 DEF FN f(x,s$)=x+LEN s$
  20 PRINT 1\{=7};" \{16}\{2}▚Ⓐ\\";FN f(2,"abc"): REM \{PRINT}\{0}
  30 PRINT VAL "\{SQR}16";v: STOP
  40 \{raw}MOVE 1\{=1} TO
# bytes: 00 32 02 00 F5 F5
# variables: 76 00 00 03 00 00
