/* Prints a file's size by its name and by a descriptor. It is built without large-file support, as course programs are. */
#include "check.h"

int main(int count, char **arguments) {
    struct stat by_name, by_descriptor;
    CHECK(stat(arguments[1], &by_name) == 0 && fstat(open(arguments[1], O_RDONLY), &by_descriptor) == 0);
    CHECK(by_name.st_ino == by_descriptor.st_ino);
    printf("%ld %ld\n", (long)by_name.st_size, (long)by_descriptor.st_size);
    return 0;
}
