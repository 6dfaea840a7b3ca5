// A module with timers, a wait queue and user memory. The case own-module runs it here and under achro.
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/timer.h>
#include <linux/uaccess.h>
#include <linux/delay.h>
#include <linux/workqueue.h>

struct text { char __user *bytes; unsigned length; };
#define START _IO('t', 1)
#define REVERSE _IOW('t', 2, struct text)
#define AWAIT _IO('t', 3)
#define DOZE _IO('t', 4)

static int step = 1;
module_param(step, int, 0);

static DECLARE_WAIT_QUEUE_HEAD(readers);
static struct fasync_struct *listeners;
static struct timer_list timer;
static int count;
static bool is_new;

static void announce(struct work_struct *work)
{
	count += step;
	is_new = true;
	wake_up_interruptible(&readers);
	kill_fasync(&listeners, SIGIO, POLL_IN);
}
static DECLARE_WORK(work, announce);

static void ring(struct timer_list *unused) { schedule_work(&work); }

static ssize_t ticker_read(struct file *file, char __user *to, size_t room, loff_t *position)
{
	char text[16];
	int length;

	if (!is_new && file->f_flags & O_NONBLOCK)
		return -EAGAIN;
	if (wait_event_interruptible(readers, is_new))
		return -ERESTARTSYS;
	is_new = false;
	length = min_t(int, room, snprintf(text, sizeof(text), "%d", count));
	return copy_to_user(to, text, length) ? -EFAULT : length;
}

static ssize_t ticker_write(struct file *file, const char __user *from, size_t length, loff_t *position)
{
	return kstrtoint_from_user(from, length, 0, &count) ?: length;
}

static long reverse(struct text __user *argument)
{
	struct text text;
	char *bytes;
	long error = 0;
	unsigned i;

	if (copy_from_user(&text, argument, sizeof(text)))
		return -EFAULT;
	bytes = memdup_user(text.bytes, text.length);
	if (IS_ERR(bytes))
		return PTR_ERR(bytes);
	for (i = 0; i < text.length && !error; i++)
		error = put_user(bytes[text.length - 1 - i], text.bytes + i);
	kfree(bytes);
	return error;
}

static long ticker_ioctl(struct file *file, unsigned request, unsigned long argument)
{
	switch (request) {
	case START:
		return mod_timer(&timer, jiffies + msecs_to_jiffies(argument));
	case REVERSE:
		return reverse((void __user *)argument);
	case AWAIT:
		return min(wait_event_interruptible_timeout(readers, is_new, msecs_to_jiffies(argument)), 1L);
	case DOZE:
		msleep(argument);
		return signal_pending(current) != 0;
	}
	return -ENOIOCTLCMD;
}

static __poll_t ticker_poll(struct file *file, poll_table *table)
{
	poll_wait(file, &readers, table);
	return is_new ? POLLIN : 0;
}

static int ticker_fasync(int fd, struct file *file, int is_on) { return fasync_helper(fd, file, is_on, &listeners); }

static const struct file_operations operations = {
	.owner = THIS_MODULE, .read = ticker_read, .write = ticker_write, .unlocked_ioctl = ticker_ioctl,
	.poll = ticker_poll, .fasync = ticker_fasync,
};
static struct miscdevice node = { .minor = MISC_DYNAMIC_MINOR, .name = "ticker", .fops = &operations };

static int __init ticker_init(void)
{
	timer_setup(&timer, ring, 0);
	return misc_register(&node);
}

static void __exit ticker_exit(void)
{
	misc_deregister(&node);
	del_timer_sync(&timer);
	cancel_work_sync(&work);
}

module_init(ticker_init);
module_exit(ticker_exit);
MODULE_LICENSE("GPL");
