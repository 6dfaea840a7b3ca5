/* What a program that is root on a kit does. Its argument is a name that nothing under / has. */
#include "check.h"
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/un.h>

static void is_in(const char *folder) {
    char path[256];
    CHECK(getcwd(path, sizeof path) && strcmp(path, folder) == 0);
}

int main(int count, char **arguments) {
    const char *top = arguments[1];
    char byte;
    CHECK(mkfifo(top, 0600) == 0);
    int fifo = open(top, O_RDWR);
    CHECK(write(fifo, "x", 1) == 1 && read(fifo, &byte, 1) == 1 && unlink(top) == 0);
    FAILS(access(top, F_OK), ENOENT);

    struct sockaddr_un address = {AF_UNIX};
    strcpy(address.sun_path, top);
    int server = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(bind(server, (struct sockaddr *)&address, sizeof address) == 0 && listen(server, 1) == 0);
    CHECK(connect(client, (struct sockaddr *)&address, sizeof address) == 0 && unlink(top) == 0);

    server = socket(AF_UNIX, SOCK_DGRAM, 0), client = socket(AF_UNIX, SOCK_DGRAM, 0);
    CHECK(bind(server, (struct sockaddr *)&address, sizeof address) == 0);
    CHECK(sendto(client, "y", 1, 0, (struct sockaddr *)&address, sizeof address) == 1);
    CHECK(sendmsg(client, &(struct msghdr){&address, sizeof address, &(struct iovec){"z", 1}, 1}, 0) == 1);
    CHECK(read(server, &byte, 1) == 1 && read(server, &byte, 1) == 1 && byte == 'z' && unlink(top) == 0);

    CHECK(mkdir(top, 0700) == 0 && chdir(top) == 0);
    is_in(top);
    CHECK(getcwd(&byte, 1) == NULL && errno == ERANGE);
    CHECK(creat("made", 0600) >= 0 && chdir("..") == 0);
    is_in("/");
    CHECK(chdir("/dev/input") == 0);
    is_in("/dev/input");
    CHECK(chdir("/mnt/udisk") == 0);
    is_in("/mnt/udisk");

    int semaphore = semget(IPC_PRIVATE, 1, IPC_CREAT), value = semctl(semaphore, 0, GETVAL);
    CHECK(semctl(semaphore, 0, IPC_RMID) == 0 && value == 0);
    return 0;
}
