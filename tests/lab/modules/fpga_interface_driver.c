// SPDX-License-Identifier: MIT OR GPL-2.0
// Stand-in for the Achro-EM's FPGA drivers. Writes go to the kernel log as
// "lab: NAME HEX"; a call that would misbehave on the kit goes there as "lab: FAULT ...".
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#define FIRST_MAJOR 260
enum { LED, FND, DOT, LCD, BUZZER, PUSH, DIP, MOTOR };

static struct device_model {
	const char *name;
	size_t length;
	bool readable, writable, open;
	u8 bytes[32];
} devices[] = {
	[LED] = { "fpga_led", 1, true, true },
	[FND] = { "fpga_fnd", 4, true, true },
	[DOT] = { "fpga_dot", 10, false, true },
	[LCD] = { "fpga_text_lcd", 32, false, true },
	[BUZZER] = { "fpga_buzzer", 1, true, true },
	[PUSH] = { "fpga_push_switch", 9, true, false },
	[DIP] = { "fpga_dip_switch", 1, true, false },
	[MOTOR] = { "fpga_step_motor", 3, false, true },
};

static uint fixed_count, switches, dip = 0xff, bytes_read, bytes_written, byte_us = 20;
static bool failing;
static int gpio_error;
static atomic_t on_bus;

static int set_switches(const char *text, const struct kernel_param *param)
{
	int error = param_set_uint(text, param);

	pr_info("lab: switches %03x\n", switches);
	return error;
}
static const struct kernel_param_ops switches_ops = { .set = set_switches, .get = param_get_uint };
module_param_cb(switches, &switches_ops, &switches, 0644); // bit n: switch n is held
module_param(fixed_count, uint, 0644);
module_param(dip, uint, 0644);
module_param(bytes_read, uint, 0644);
module_param(bytes_written, uint, 0644);
module_param(byte_us, uint, 0644);
module_param(gpio_error, int, 0444); // what the request for its pins gives
module_param(failing, bool, 0644); // every transfer gives EIO

static void use_bus(struct device_model *device, const char *call, size_t length)
{
	if (length != device->length)
		pr_alert("lab: FAULT %s %s of %zu bytes, not %zu\n", device->name, call, length, device->length);
	if (atomic_inc_return(&on_bus) > 1)
		pr_alert("lab: FAULT %s %s while another transfer is on the bus\n", device->name, call);
	usleep_range(byte_us * device->length, byte_us * device->length + 1);
	atomic_dec(&on_bus);
}

static ssize_t model_read(struct file *file, char __user *to, size_t length, loff_t *offset)
{
	struct device_model *device = file->private_data;
	int i;

	if (!device->readable)
		return -EINVAL;
	if (failing)
		return -EIO;
	use_bus(device, "read", length);
	bytes_read += device->length;
	for (i = 0; i < 9; i++)
		devices[PUSH].bytes[i] = switches >> i & 1;
	devices[DIP].bytes[0] = dip;
	return copy_to_user(to, device->bytes, min(length, device->length)) ? -EFAULT : fixed_count ?: length;
}

static bool shows_cleanly(struct device_model *device, u8 byte)
{
	switch (device - devices) {
	case FND: return byte <= 9;
	case DOT: return byte <= 0x7f;
	case LCD: return byte >= 0x20 && byte <= 0x7d && byte != 0x5c;
	case BUZZER: return byte <= 1;
	default: return true;
	}
}

static ssize_t model_write(struct file *file, const char __user *from, size_t length, loff_t *offset)
{
	struct device_model *device = file->private_data;
	int i;

	if (!device->writable)
		return -EINVAL;
	if (failing)
		return -EIO;
	if (copy_from_user(device->bytes, from, min(length, device->length)))
		return -EFAULT;
	use_bus(device, "write", length);
	bytes_written += device->length;
	for (i = 0; i < min(length, device->length); i++)
		if (!shows_cleanly(device, device->bytes[i]) || (device == &devices[MOTOR] && i < 2 && device->bytes[i] > 1))
			pr_alert("lab: FAULT %s byte %d is %#04x\n", device->name, i, device->bytes[i]);
	pr_info("lab: %s %*phN\n", device->name, (int)device->length, device->bytes);
	return fixed_count ?: length;
}

static int model_open(struct inode *inode, struct file *file)
{
	struct device_model *device = &devices[imajor(inode) - FIRST_MAJOR];

	if (device->open)
		return -EBUSY;
	device->open = true;
	file->private_data = device;
	return 0;
}

static int model_release(struct inode *inode, struct file *file)
{
	((struct device_model *)file->private_data)->open = false;
	return 0;
}

static const struct file_operations model_fops = {
	.owner = THIS_MODULE, .open = model_open, .release = model_release, .read = model_read, .write = model_write,
};

int lab_fpga_register(int major, struct module *owner)
{
	static struct file_operations fops[8];
	int i = major - FIRST_MAJOR;

	fops[i] = model_fops;
	fops[i].owner = owner;
	return register_chrdev(major, devices[i].name, &fops[i]);
}
EXPORT_SYMBOL(lab_fpga_register);

// Like the real module, it logs these lines, and loads whether or not it has its pins.
static int __init interface_init(void)
{
	pr_info("init module: iom_fpga_itf_init\n");
	if (gpio_error)
		pr_err("Unable to request address GPIOs: %d\n", gpio_error);
	return 0;
}
static void __exit interface_exit(void) { pr_info("exit module: iom_fpga_itf_exit\n"); }
module_init(interface_init);
module_exit(interface_exit);
MODULE_LICENSE("Dual MIT/GPL");
