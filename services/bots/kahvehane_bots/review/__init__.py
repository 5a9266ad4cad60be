"""Where a finished tavla match was won and lost, by luck and by skill."""
