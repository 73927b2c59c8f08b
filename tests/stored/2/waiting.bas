# dialect: typein
# name: w
# machine: tc2048
  10 BORDER 2: LET k=7: PRINT "A▚£"
  20 PAUSE 0: PRINT "kept";k;INKEY$
