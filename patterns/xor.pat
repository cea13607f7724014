neither  0 0  0
second   0 1  1
first    1 0  1
both     1 1  0
