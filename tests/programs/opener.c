/* Opens each file named after its first argument, which is its exit status. */
#include "check.h"

int main(int count, char **arguments) {
    for (int i = 2; i < count; i++) close(open(arguments[i], O_RDONLY));
    return atoi(arguments[1]);
}
