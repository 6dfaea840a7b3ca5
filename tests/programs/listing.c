/* Lists a directory as course programs do: without large-file support. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

/* More than one call's worth. */
enum { FILES = 2000 };

int main(void) {
    char name[256];
    CHECK(mkdir("songs", 0777) == 0);
    for (int i = 0; i < FILES; i++) {
        sprintf(name, "songs/%04d.mp3", i);
        CHECK(close(creat(name, 0666)) == 0);
    }

    struct dirent **entries;
    CHECK(scandir("songs/", &entries, NULL, alphasort) == FILES + 2);
    CHECK(strcmp(entries[2]->d_name, "0000.mp3") == 0);

    DIR *songs = opendir("songs");
    int count = 0;
    long position = 0;
    errno = 0;
    for (struct dirent *entry; (entry = readdir(songs)); count++) {
        if (count == 10) position = telldir(songs);
        if (count == 11) strcpy(name, entry->d_name);
    }
    CHECK(errno == 0 && count == FILES + 2);
    seekdir(songs, position);
    CHECK(strcmp(readdir(songs)->d_name, name) == 0);

    int file = open("songs/0000.mp3", O_RDONLY);
    CHECK(lseek(file, position, SEEK_SET) == position && lseek(file, 0, SEEK_CUR) == position);
    return 0;
}
