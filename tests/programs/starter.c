/* Starts a program of this folder by execveat: "at" from the folder's descriptor, or else by the file's own. */
#include "check.h"
#include <sys/syscall.h>

int main(int count, char **arguments, char **environment) {
    int folder = open(".", O_PATH | O_CLOEXEC), file = open(arguments[2], O_RDONLY | O_CLOEXEC);
    if (strcmp(arguments[1], "at") == 0)
        syscall(SYS_execveat, folder, arguments[2], arguments + 2, environment, 0);
    else
        syscall(SYS_execveat, file, "", arguments + 2, environment, AT_EMPTY_PATH);
    perror("execveat");
    return 1;
}
