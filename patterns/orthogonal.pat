rose   + + - -  + +
smoke  + - + -  - +
lemon  + - - +  + -
