// Makes calls on ../modules/ticker.c, and prints each result with the tenths of a second that it took.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct text { char *bytes; unsigned length; };
#define START _IO('t', 1)
#define REVERSE _IOW('t', 2, struct text)
#define AWAIT _IO('t', 3)
#define DOZE _IO('t', 4)

static char bytes[16], *volatile nowhere = (char *)8;
static volatile long signals, signal_ms;

static long ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void note(int number) { signals++, signal_ms = ms(); }

static void ring_in(int time, int flags)
{
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = note, .sa_flags = flags }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = time * 1000 }, NULL);
}

#define SHOW(what, call) do { \
	long start = ms(), before = signals, result = (call), error = errno; \
	printf("%s: %ld, %s, \"%s\", after %ld", what, result, result < 0 ? strerror(error) : "ok", bytes, (ms() - start + 30) / 100); \
	printf(signals > before ? ", a signal after %ld\n" : "\n", (signal_ms - start + 30) / 100); \
	memset(bytes, 0, sizeof bytes); \
} while (0)

int main(void)
{
	int fd = open("/dev/ticker", O_RDWR), quick = open("/dev/ticker", O_RDONLY | O_NONBLOCK);
	struct pollfd polled = { fd, POLLIN };

	setbuf(stdout, NULL);
	SHOW("nothing yet", read(quick, bytes, 15));
	SHOW("write to a reader", write(quick, "1", 1));
	SHOW("write", write(fd, "0x10\n", 5));
	SHOW("write a word", write(fd, "ten", 3));
	SHOW("start", ioctl(fd, START, 900));
	SHOW("start again", ioctl(fd, START, 300));
	SHOW("read", read(fd, bytes, 15));
	SHOW("poll in vain", poll(&polled, 1, 200));
	ioctl(fd, START, 200);
	SHOW("poll", poll(&polled, 1, -1));
	SHOW("read what is ready", read(fd, bytes, 15));
	SHOW("poll after it", poll(&polled, 1, 0));
	SHOW("timeout", ioctl(fd, AWAIT, 400));
	strcpy(bytes, "stressed");
	SHOW("reverse", ioctl(fd, REVERSE, &(struct text){ bytes, 8 }));
	SHOW("reverse a constant", ioctl(fd, REVERSE, &(struct text){ "fixed", 5 }));
	SHOW("reverse nothing", ioctl(fd, REVERSE, NULL));
	SHOW("unknown request", ioctl(fd, _IO('t', 9)));
	SHOW("seek", lseek(fd, 1, SEEK_SET));

	ring_in(200, 0);
	SHOW("interrupted read", read(fd, bytes, 15));
	ring_in(200, 0);
	SHOW("interrupted ioctl", ioctl(fd, AWAIT, 900));
	ring_in(200, SA_RESTART);
	ioctl(fd, START, 500);
	SHOW("restarted read", read(fd, bytes, 15));
	ring_in(200, SA_RESTART);
	SHOW("restarted ioctl", ioctl(fd, AWAIT, 300));
	ring_in(100, 0);
	SHOW("deep sleep", ioctl(fd, DOZE, 400));

	if (!fork())
		_exit(usleep(100000));
	SHOW("a child's end is no signal", ioctl(fd, DOZE, 300));
	wait(NULL);
	if (!fork())
		_exit(ioctl(fd, START, 200));
	SHOW("started by a child", read(fd, bytes, 15));
	wait(NULL);

	signal(SIGIO, note);
	fcntl(fd, F_SETOWN, getpid());
	fcntl(fd, F_SETFL, O_ASYNC);
	ioctl(fd, START, 300);
	SHOW("notified", pause());
	SHOW("read into nothing", read(quick, nowhere, 15));
	return 0;
}
