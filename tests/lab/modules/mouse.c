// SPDX-License-Identifier: MIT OR GPL-2.0
// Stand-in for a USB mouse. Loading the module plugs it in.
#include <linux/input.h>
#include <linux/module.h>

static struct input_dev *mouse;

// Takes "move DX DY", "left 0|1" or "right 0|1".
static int act(const char *text, const struct kernel_param *param)
{
	int first, second;

	if (sscanf(text, "move %d %d", &first, &second) == 2) {
		input_report_rel(mouse, REL_X, first);
		input_report_rel(mouse, REL_Y, second);
	} else if (sscanf(text, "left %d", &first) == 1) {
		input_report_key(mouse, BTN_LEFT, first);
	} else if (sscanf(text, "right %d", &first) == 1) {
		input_report_key(mouse, BTN_RIGHT, first);
	} else {
		return -EINVAL;
	}
	input_sync(mouse);
	return 0;
}
static const struct kernel_param_ops action_ops = { .set = act };
module_param_cb(action, &action_ops, NULL, 0200);

static int __init mouse_init(void)
{
	mouse = input_allocate_device();
	mouse->name = "USB mouse";
	input_set_capability(mouse, EV_REL, REL_X);
	input_set_capability(mouse, EV_REL, REL_Y);
	input_set_capability(mouse, EV_KEY, BTN_LEFT);
	input_set_capability(mouse, EV_KEY, BTN_RIGHT);
	return input_register_device(mouse);
}
static void __exit mouse_exit(void) { input_unregister_device(mouse); }
module_init(mouse_init);
module_exit(mouse_exit);
MODULE_LICENSE("Dual MIT/GPL");
