rose   + + - -  + +
smoke  + + + -  - +
lemon  + + - +  + -
