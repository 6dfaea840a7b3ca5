/* A module's own /dev/input/eventN, for keys. Its readers share one queue. */
#ifndef ACHRO_INPUT_H
#define ACHRO_INPUT_H
#include <achro/kernel.h>

enum { EV_SYN, EV_KEY, EV_REP = 0x14, SYN_REPORT = 0, BUS_USB = 3, BUS_HOST = 0x19, BTN_0 = 0x100, BTN_1, BTN_2, BTN_3 };
enum { KEY_RESERVED, KEY_ESC, KEY_1, KEY_2, KEY_3, KEY_4, KEY_5, KEY_6, KEY_7, KEY_8, KEY_9, KEY_0, KEY_MINUS, KEY_EQUAL,
	KEY_BACKSPACE, KEY_TAB, KEY_Q, KEY_W, KEY_E, KEY_R, KEY_T, KEY_Y, KEY_U, KEY_I, KEY_O, KEY_P, KEY_ENTER = 28, KEY_LEFTCTRL,
	KEY_A, KEY_S, KEY_D, KEY_F, KEY_G, KEY_H, KEY_J, KEY_K, KEY_L, KEY_LEFTSHIFT = 42, KEY_Z = 44, KEY_X, KEY_C, KEY_V, KEY_B,
	KEY_N, KEY_M, KEY_SPACE = 57, KEY_F1 = 59, KEY_F2, KEY_F3, KEY_F4, KEY_HOME = 102, KEY_UP, KEY_PAGEUP, KEY_LEFT, KEY_RIGHT,
	KEY_END, KEY_DOWN, KEY_PAGEDOWN, KEY_VOLUMEDOWN = 114, KEY_VOLUMEUP, KEY_POWER, KEY_MENU = 139, KEY_BACK = 158,
	KEY_MAX = 0x2ff, KEY_CNT };
struct input_event { struct timeval time; u16 type, code; s32 value; };
struct input_id { u16 bustype, vendor, product, version; };
struct input_dev {
	const char *name, *phys, *uniq;
	struct input_id id;
	struct device dev;
	DECLARE_BITMAP(evbit, 32);
	DECLARE_BITMAP(keybit, KEY_CNT);
	DECLARE_BITMAP(key, KEY_CNT);
	struct file_operations achro_operations;
	wait_queue_head_t achro_wait;
	/* Counts of events: those that were reported, those up to the last `input_sync`, and those that were read. */
	unsigned achro_reported, achro_synced, achro_taken, achro_number;
	struct input_event achro_events[64];
};
#define input_get_drvdata platform_get_drvdata
#define input_set_drvdata platform_set_drvdata
ACHRO void input_free_device(struct input_dev *d) {}
ACHRO struct input_dev *input_allocate_device(void) { return achro_object(sizeof(struct input_dev)); }
ACHRO void input_set_capability(struct input_dev *d, unsigned type, unsigned code) { set_bit(type, d->evbit); if (type == EV_KEY) set_bit(code, d->keybit); }
ACHRO void input_event(struct input_dev *d, unsigned type, unsigned code, int value)
{
	if (type == EV_KEY && test_bit(EV_KEY, d->evbit) && code < KEY_CNT && test_bit(code, d->keybit) && test_bit(code, d->key) != !!value)
		change_bit(code, d->key);
	else if (type != EV_SYN || d->achro_reported == d->achro_synced)
		return;
	d->achro_events[d->achro_reported++ % 64] = (struct input_event){ ktime_to_timeval(ktime_get_real()), type, code, value };
	if (d->achro_reported - d->achro_taken > 64) d->achro_taken = d->achro_synced;
	if (type == EV_SYN) d->achro_synced = d->achro_reported, wake_up(&d->achro_wait);
}
#define input_report_key(d, code, is_down) input_event(d, EV_KEY, code, !!(is_down))
#define input_sync(d) input_event(d, EV_SYN, SYN_REPORT, 0)

static inline int achro_input_open(struct inode *inode, struct file *file)
{
	struct input_dev *d = file->private_data;
	d->achro_taken = d->achro_synced;
	return 0;
}
static inline unsigned achro_input_poll(struct file *file, poll_table *table)
{
	struct input_dev *d = file->private_data;
	poll_wait(file, &d->achro_wait, table);
	return d->achro_taken != d->achro_synced ? POLLIN : 0;
}
static inline ssize_t achro_input_read(struct file *file, char *to, size_t room, loff_t *position)
{
	struct input_dev *d = file->private_data;
	size_t count = 0, size = sizeof(struct input_event);
	if (room < size) return -EINVAL;
	if (d->achro_taken == d->achro_synced && file->f_flags & O_NONBLOCK) return -EAGAIN;
	if (wait_event_interruptible(d->achro_wait, d->achro_taken != d->achro_synced)) return -ERESTARTSYS;
	for (; count + size <= room && d->achro_taken != d->achro_synced; count += size)
		if (copy_to_user(to + count, &d->achro_events[d->achro_taken++ % 64], size)) return -EFAULT;
	return count;
}
ACHRO int input_register_device(struct input_dev *d)
{
	char achro_path[32];
	int error, number = ACHRO_FIRST_EVENT;
	init_waitqueue_head(&d->achro_wait);
	d->achro_operations = (struct file_operations){ .open = achro_input_open, .read = achro_input_read, .poll = achro_input_poll };
	do error = achro_claim(__func__, d->achro_number = MKDEV(13, 64 + number), 1, ACHRO_PATH("input/event%d", number), &d->achro_operations, d);
	while (error && ++number < 32);
	return error;
}
ACHRO void input_unregister_device(struct input_dev *d)
{
	achro_release("input_register_device", d->achro_number, NULL, NULL);
}
#endif
