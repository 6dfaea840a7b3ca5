/* Character devices, and the calls on their files. ../../../kernel/files.rs knows the order of the members. */
#pragma once

#define MINORBITS 20
#define MINORMASK 0xfffffU
#define MKDEV(major, minor) ((major) << MINORBITS | (minor))
#define MAJOR(number) ((unsigned)((number) >> MINORBITS))
#define MINOR(number) ((unsigned)((number) & MINORMASK))

enum { O_RDONLY, O_WRONLY, O_RDWR, O_ACCMODE, O_CREAT = 0100, O_EXCL = 0200, O_TRUNC = 01000, O_APPEND = 02000,
	O_NONBLOCK = 04000, O_NDELAY = O_NONBLOCK, O_SYNC = 04010000, FASYNC = 020000, FMODE_READ = 1, FMODE_WRITE };
enum { SEEK_SET, SEEK_CUR, SEEK_END };
enum { S_IXOTH = 01, S_IWOTH = 02, S_IROTH = 04, S_IRWXO = 07, S_IXGRP = 010, S_IWGRP = 020, S_IRGRP = 040, S_IRWXG = 070,
	S_IXUSR = 0100, S_IWUSR = 0200, S_IRUSR = 0400, S_IRWXU = 0700, S_IXUGO = 0111, S_IWUGO = 0222, S_IRUGO = 0444,
	S_IRWXUGO = 0777, S_IALLUGO = 07777, S_IFCHR = 020000, S_IFREG = 0100000 };
enum { POLLIN = 1, POLLPRI = 2, POLLOUT = 4, POLLERR = 8, POLLHUP = 16, POLLRDNORM = 64, POLLWRNORM = 256 };

#define _IOC_NONE 0U
#define _IOC_WRITE 1U
#define _IOC_READ 2U
#define _IOC(direction, type, number, size) ((direction) << 30 | (unsigned)(size) << 16 | (type) << 8 | (number))
#define _IO(type, number) _IOC(0U, type, number, 0)
#define _IOW(type, number, data) _IOC(1U, type, number, sizeof(data))
#define _IOR(type, number, data) _IOC(2U, type, number, sizeof(data))
#define _IOWR(type, number, data) _IOC(3U, type, number, sizeof(data))
#define _IOC_DIR(request) ((request) >> 30 & 3)
#define _IOC_SIZE(request) ((request) >> 16 & 0x3fff)
#define _IOC_TYPE(request) ((request) >> 8 & 0xff)
#define _IOC_NR(request) ((request) & 0xff)

struct inode { struct cdev *i_cdev; void *i_private; dev_t i_rdev; };
struct dentry { struct inode *d_inode; };
struct file {
	loff_t f_pos;
	unsigned f_flags;
	fmode_t f_mode;
	const struct file_operations *f_op;
	void *private_data;
	struct inode *f_inode;
	union { struct dentry *f_dentry; struct { struct dentry *dentry; } f_path; };
};
typedef struct poll_table_struct { int unused; } poll_table;
struct vm_area_struct;
struct fasync_struct;
typedef void *fl_owner_t;
struct file_operations {
	struct module *owner;
	loff_t (*llseek)(struct file *, loff_t, int);
	ssize_t (*read)(struct file *, char *, size_t, loff_t *);
	ssize_t (*write)(struct file *, const char *, size_t, loff_t *);
	unsigned (*poll)(struct file *, poll_table *);
	long (*unlocked_ioctl)(struct file *, unsigned, unsigned long);
	int (*open)(struct inode *, struct file *);
	int (*release)(struct inode *, struct file *);
	int (*fasync)(int, struct file *, int);
	/* achro never calls these. */
	long (*compat_ioctl)(struct file *, unsigned, unsigned long);
	int (*mmap)(struct file *, struct vm_area_struct *);
	int (*flush)(struct file *, fl_owner_t);
	int (*fsync)(struct file *, loff_t, loff_t, int);
};
ACHRO unsigned imajor(const struct inode *inode) { return MAJOR(inode->i_rdev); }
ACHRO unsigned iminor(const struct inode *inode) { return MINOR(inode->i_rdev); }
#define file_inode(file) ((file)->f_inode)
#define no_llseek NULL
static inline int nonseekable_open(struct inode *inode, struct file *file) { return 0; }
static inline loff_t noop_llseek(struct file *file, loff_t offset, int from) { return file->f_pos; }
static inline loff_t default_llseek(struct file *file, loff_t offset, int from)
{
	offset += from == SEEK_CUR ? file->f_pos : 0;
	return offset < 0 ? -EINVAL : (file->f_pos = offset);
}
ACHRO ssize_t simple_read_from_buffer(void *to, size_t count, loff_t *position, const void *from, size_t length)
{
	count = *position < length ? min_t(size_t, count, length - *position) : 0;
	return copy_to_user(to, from + *position, count) ? -EFAULT : (*position += count, count);
}
ACHRO ssize_t simple_write_to_buffer(void *to, size_t length, loff_t *position, const void *from, size_t count)
{
	count = *position < length ? min_t(size_t, count, length - *position) : 0;
	return copy_from_user(to + *position, from, count) ? -EFAULT : (*position += count, count);
}
ACHRO void poll_wait(struct file *file, wait_queue_head_t *queue, poll_table *table) { ACHRO_ASK(queue); }
ACHRO int fasync_helper(int fd, struct file *file, int is_on, struct fasync_struct **list)
{
	*list = ACHRO_POINTER(file, is_on, list);
	return 0;
}
ACHRO void kill_fasync(struct fasync_struct **list, int signal, int band) { if (*list) ACHRO_ASK(list); }

struct kobject { const char *name; char achro_path[96]; };
struct cdev { struct kobject kobj; struct module *owner; const struct file_operations *ops; dev_t dev; unsigned count; };
ACHRO int achro_free_major(const char *name) { return ACHRO_ASK(name); }
ACHRO int register_chrdev_region(dev_t first, unsigned count, const char *name) { return achro_claim(__func__, first, count, name, NULL, NULL); }
ACHRO void unregister_chrdev_region(dev_t first, unsigned count) { achro_release("register_chrdev_region", first, NULL, NULL); }
ACHRO int alloc_chrdev_region(dev_t *first, unsigned minor, unsigned count, const char *name)
{
	return register_chrdev_region(*first = MKDEV(achro_free_major(name), minor), count, name);
}
ACHRO int register_chrdev(unsigned major, const char *name, const struct file_operations *operations)
{
	unsigned given = major ?: achro_free_major(name);
	return achro_claim(__func__, MKDEV(given, 0), 256, name, operations, NULL) ?: major ? 0 : given;
}
ACHRO void unregister_chrdev(unsigned major, const char *name) { achro_release("register_chrdev", MKDEV(major, 0), NULL, NULL); }
ACHRO struct cdev *cdev_alloc(void) { return achro_object(sizeof(struct cdev)); }
ACHRO void cdev_init(struct cdev *cdev, const struct file_operations *operations) { memset(cdev, 0, sizeof *cdev); cdev->ops = operations; }
ACHRO int cdev_add(struct cdev *cdev, dev_t first, unsigned count) { return achro_claim(__func__, cdev->dev = first, cdev->count = count, NULL, cdev->ops, cdev); }
ACHRO void cdev_del(struct cdev *cdev) { achro_release("cdev_add", cdev->dev, NULL, cdev); }
