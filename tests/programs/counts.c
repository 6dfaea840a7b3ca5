/* Counts its runs in every kind of shared object, and deletes none. It prints the counts, and then the ids. */
#include "check.h"
#include <mqueue.h>
#include <semaphore.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/wait.h>

int main(int count, char **arguments) {
    key_t key = atoi(arguments[1]);
    char name[32];
    snprintf(name, sizeof name, "/counts%d", key);
    int memory = shmget(key, 4, IPC_CREAT | 0666), queue = msgget(key, IPC_CREAT), lock = semget(key, 1, IPC_CREAT | 0666);
    int unnamed = shmget(IPC_PRIVATE, 4, 0600), file = shm_open(name, O_CREAT | O_RDWR | O_APPEND, 0666), value;
    sem_t *semaphore = sem_open(name, O_CREAT, 0666, 0);
    mqd_t messages = mq_open(name, O_CREAT | O_RDWR, 0666, NULL);
    if (fork() == 0) {
        long message[2] = {1};
        ++*(int *)shmat(shmget(key, 0, 0666), NULL, 0);
        CHECK(msgsnd(msgget(key, 0), message, 1, 0) == 0 && semop(semget(key, 0, 0), &(struct sembuf){0, 1}, 1) == 0);
        CHECK(write(file, "x", 1) == 1 && sem_post(semaphore) == 0 && mq_send(mq_open(name, O_WRONLY), "x", 1, 0) == 0);
        return 0;
    }
    wait(NULL);
    FAILS(shmget(key, 4, IPC_CREAT | IPC_EXCL), EEXIST);
    struct msqid_ds state;
    struct mq_attr attributes;
    CHECK(msgctl(queue, IPC_STAT, &state) == 0 && mq_getattr(messages, &attributes) == 0 && (state.msg_perm.mode & 077) == 0);
    sem_getvalue(semaphore, &value);
    printf("%d %d %d ", *(int *)shmat(memory, NULL, 0), (int)state.msg_qnum, semctl(lock, 0, GETVAL));
    printf("%d %d %d\n", (int)lseek(file, 0, SEEK_END), value, (int)attributes.mq_curmsgs);
    printf("shm %d\nshm %d\nmsg %d\nsem %d\n", memory, unnamed, queue, lock);
    fflush(stdout);
    return getchar() == 'x';
}
