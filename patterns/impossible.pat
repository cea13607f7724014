rose   + + - -  + +
smoke  + + + -  - +
lemon  + + - +  + -
pine   + + + +  + +
