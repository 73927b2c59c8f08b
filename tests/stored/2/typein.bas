# dialect: typein
  10 PRINT 6*7
