/* Prints each file that it is given, or a folder's names in order. */
#include <dirent.h>
#include <stdio.h>

int main(int count, char **arguments) {
    for (int index = 1; index < count; index++) {
        struct dirent **entries;
        int length = scandir(arguments[index], &entries, NULL, alphasort), byte;
        for (int entry = 0; entry < length; entry++)
            if (entries[entry]->d_name[0] != '.') puts(entries[entry]->d_name);
        FILE *file = length < 0 ? fopen(arguments[index], "r") : NULL;
        while (file && (byte = getc(file)) != EOF) putchar(byte);
    }
    return 0;
}
