// SPDX-License-Identifier: MIT OR GPL-2.0
// Stand-in for the LED and buzzer nodes that GEC6818 courses write: /dev/buzz_misc, and /dev/leds_misc or /dev/Led.
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

static char *leds = "leds_misc"; // or Led
static bool iow; // the LEDs' driver knows only the _IOW form of its requests
module_param(leds, charp, 0444);
module_param(iow, bool, 0444);

static long leds_ioctl(struct file *file, unsigned int request, unsigned long argument)
{
	char letter = strcmp(leds, "Led") ? 'l' : 'x';
	uint index = _IOC_NR(request);

	if (index > 3 || request != (iow ? _IOW(letter, index, unsigned long) : _IO(letter, index)) || argument > 1)
		return -EINVAL;
	pr_info("lab: %s%u %02x\n", leds, index + 1, !argument);
	return 0;
}

static long buzzer_ioctl(struct file *file, unsigned int request, unsigned long argument)
{
	if (request != _IOW('b', 0, unsigned long) && request != _IOW('b', 1, unsigned long)) {
		pr_alert("lab: FAULT buzz_misc ioctl %#x\n", request);
		return -EINVAL;
	}
	pr_info("lab: buzz_misc %02x\n", _IOC_NR(request));
	return 0;
}

static const struct file_operations leds_fops = { .owner = THIS_MODULE, .unlocked_ioctl = leds_ioctl };
static const struct file_operations buzzer_fops = { .owner = THIS_MODULE, .unlocked_ioctl = buzzer_ioctl };
static struct miscdevice leds_node = { .minor = MISC_DYNAMIC_MINOR, .fops = &leds_fops };
static struct miscdevice buzzer_node = { .minor = MISC_DYNAMIC_MINOR, .name = "buzz_misc", .fops = &buzzer_fops };

static int __init nodes_init(void)
{
	leds_node.name = leds;
	return misc_register(&leds_node) ?: misc_register(&buzzer_node);
}

static void __exit nodes_exit(void)
{
	misc_deregister(&leds_node);
	misc_deregister(&buzzer_node);
}
module_init(nodes_init);
module_exit(nodes_exit);
MODULE_LICENSE("Dual MIT/GPL");
