#include <stdio.h>

int answer(void);

int main(void) { printf("helper: %d\n", answer()); }
