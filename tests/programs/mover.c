/* Unlike mv, it does not copy a file that rename refuses. */
#include <stdio.h>

int main(int count, char **arguments) { return rename(arguments[1], arguments[2]) != 0; }
