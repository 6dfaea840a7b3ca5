/* Uses a file and a command of the computer's, and ones that a kit has too. */
#include <stdio.h>
#include <stdlib.h>

int main(void) { return !fopen(PICTURE, "r") || !fopen("/etc/passwd", "r") || system("ls > /dev/null; bash -c :"); }
