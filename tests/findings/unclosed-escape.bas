10 PRINT "\{"
