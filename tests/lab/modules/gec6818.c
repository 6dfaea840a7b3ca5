// SPDX-License-Identifier: MIT OR GPL-2.0
// Stand-in for the GEC6818's screen, touch panel, LEDs and buzzer, behind the
// kernel's own fbdev, evdev and LED cores.
#include <linux/delay.h>
#include <linux/fb.h>
#include <linux/input.h>
#include <linux/leds.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/vmalloc.h>

#define VSYNC_US 16000

static uint width = 800, height = 480, bpp = 32, pages = 3, padding, yoffset, stride, visible_start, node;
static bool red_first, course; // course: gec_ctrl in place of the stock LEDs and /dev/beep
static bool nxp = true; // otherwise an ordinary framebuffer
static char *panel = "gslX680"; // or ft5x0x, android (gslX680 speaking multitouch A), usb (BTN_LEFT), none
module_param(width, uint, 0444);
module_param(height, uint, 0444);
module_param(bpp, uint, 0444);
module_param(pages, uint, 0444);
module_param(padding, uint, 0444);
module_param(yoffset, uint, 0444);
module_param(stride, uint, 0444);
module_param(visible_start, uint, 0444); // the offset in video memory of what the display shows
module_param(node, uint, 0444); // 1: another framebuffer comes first, and this one is /dev/fb1
module_param(nxp, bool, 0444);
module_param(red_first, bool, 0444);
module_param(course, bool, 0444);
module_param(panel, charp, 0444);

static struct fb_info *screen;
static struct input_dev *touch;
static struct led_classdev leds[5];

// At 32 bits a pixel, nxp-fb allocates each page on its own.
static uint start_of_page(uint page) { return page * (nxp && bpp == 32 ? PAGE_ALIGN(stride * height) : stride * height); }

static int screen_pan(struct fb_var_screeninfo *var, struct fb_info *info)
{
	uint page_start = roundup(var->yoffset, height);

	if (page_start != yoffset) {
		uint wait = VSYNC_US - (uint)ktime_to_us(ktime_get()) % VSYNC_US;

		usleep_range(wait, wait + 1);
		yoffset = page_start;
		visible_start = start_of_page(yoffset / height);
		pr_info("lab: pan %u\n", yoffset);
	}
	return 0;
}

static int screen_check_var(struct fb_var_screeninfo *var, struct fb_info *info)
{
	pr_alert("lab: FAULT fb0 FBIOPUT_VSCREENINFO\n");
	return -EINVAL;
}

// Like the real driver, reports success for any request, FBIO_WAITFORVSYNC included.
static int screen_ioctl(struct fb_info *info, unsigned int request, unsigned long argument) { return 0; }

static int screen_mmap(struct fb_info *info, struct vm_area_struct *vma)
{
	return remap_vmalloc_range(vma, info->screen_buffer, vma->vm_pgoff);
}

static const struct fb_ops screen_ops = {
	.owner = THIS_MODULE, .fb_read = fb_sys_read, .fb_write = fb_sys_write, .fb_mmap = screen_mmap,
	.fb_pan_display = screen_pan, .fb_check_var = screen_check_var, .fb_ioctl = screen_ioctl,
	.fb_fillrect = sys_fillrect, .fb_copyarea = sys_copyarea, .fb_imageblit = sys_imageblit,
};

static int add_screen(void)
{
	struct fb_bitfield high = { bpp == 16 ? 11 : 16, bpp == 16 ? 5 : 8 }, low = { 0, high.length };

	stride = width * bpp / 8 + padding;
	screen = framebuffer_alloc(0, NULL);
	screen->fbops = &screen_ops;
	screen->fix = (struct fb_fix_screeninfo){
		.smem_len = stride * height * pages, .type = FB_TYPE_PACKED_PIXELS,
		.visual = FB_VISUAL_TRUECOLOR, .ypanstep = pages > 1, .line_length = stride,
	};
	screen->var = (struct fb_var_screeninfo){
		.xres = width, .yres = height, .xres_virtual = width, .yres_virtual = height * pages,
		.yoffset = yoffset, .bits_per_pixel = bpp, .width = 155, .height = 93,
		.red = red_first ? low : high, .blue = red_first ? high : low,
		.green = { low.length, bpp == 16 ? 6 : 8 }, .transp = { bpp == 32 ? 24 : 0, bpp == 32 ? 8 : 0 },
	};
	strscpy(screen->fix.id, nxp ? "nxp-fb 0" : "simple", sizeof(screen->fix.id));
	visible_start = start_of_page(yoffset / height);
	screen->screen_buffer = vmalloc_user(PAGE_ALIGN(screen->fix.smem_len));
	memset(screen->screen_buffer, 0x5a, screen->fix.smem_len);
	return register_framebuffer(screen);
}

static bool is_panel(const char *name) { return !strcmp(panel, name); }
static int touch_button(void) { return is_panel("usb") ? BTN_LEFT : BTN_TOUCH; }

static int add_touch(void)
{
	bool ft5x0x = is_panel("ft5x0x"), android = is_panel("android");
	int error;

	touch = input_allocate_device();
	touch->name = android ? "gslX680" : panel;
	input_set_abs_params(touch, android ? ABS_MT_POSITION_X : ABS_X, 0, ft5x0x ? 800 : 1024, 0, 0);
	input_set_abs_params(touch, android ? ABS_MT_POSITION_Y : ABS_Y, 0, ft5x0x ? 480 : 600, 0, 0);
	if (android) {
		input_set_abs_params(touch, ABS_MT_TOUCH_MAJOR, 0, 255, 0, 0);
		input_set_abs_params(touch, ABS_MT_PRESSURE, 0, 255, 0, 0);
	} else {
		input_set_capability(touch, EV_KEY, touch_button());
	}
	if (ft5x0x)
		input_set_abs_params(touch, ABS_PRESSURE, 0, 255, 0, 0);
	error = input_register_device(touch);
	// evdev keeps eight times this many events. Linux 3.4 gives a single-touch panel 64, and registering raises that.
	touch->hint_events_per_packet = android ? 64 : 8;
	return error;
}

// Takes "X Y" in screen pixels, "up", "unplug" or "plug".
static int set_finger(const char *text, const struct kernel_param *param)
{
	int x = 0, y = 0;
	bool down = sscanf(text, "%d %d", &x, &y) == 2;

	pr_info("lab: finger %s", text);
	if (!touch)
		return sysfs_streq(text, "plug") ? add_touch() : -ENODEV;
	if (sysfs_streq(text, "unplug")) {
		input_unregister_device(touch);
		touch = NULL;
		return 0;
	}
	x = x * (is_panel("ft5x0x") ? 800 : 1024) / (int)width;
	y = y * (is_panel("ft5x0x") ? 480 : 600) / (int)height;
	if (is_panel("android")) {
		int i;

		if (down) {
			input_report_abs(touch, ABS_MT_PRESSURE, 1);
			input_report_abs(touch, ABS_MT_TOUCH_MAJOR, 1);
			input_report_abs(touch, ABS_MT_POSITION_X, x);
			input_report_abs(touch, ABS_MT_POSITION_Y, y);
		}
		for (i = 0; !down && i < 10; i++) {
			input_report_abs(touch, ABS_MT_TOUCH_MAJOR, 0);
			input_mt_sync(touch);
		}
		input_mt_sync(touch);
	} else {
		if (down) {
			input_report_abs(touch, ABS_X, x);
			input_report_abs(touch, ABS_Y, y);
		}
		input_report_key(touch, touch_button(), down);
	}
	input_sync(touch);
	return 0;
}
static const struct kernel_param_ops finger_ops = { .set = set_finger };
module_param_cb(finger, &finger_ops, NULL, 0200);

static void set_led(struct led_classdev *led, enum led_brightness level) { pr_info("lab: %s %02x\n", led->name, level); }

static long beep_ioctl(struct file *file, unsigned int request, unsigned long argument)
{
	if (request > 1 || argument != 1) {
		pr_alert("lab: FAULT beep ioctl %#x with argument %lu\n", request, argument);
		return -EINVAL;
	}
	pr_info("lab: beep %02x\n", !request);
	return 0;
}
static const struct file_operations beep_fops = { .owner = THIS_MODULE, .unlocked_ioctl = beep_ioctl };
static struct miscdevice beep = { .minor = MISC_DYNAMIC_MINOR, .name = "beep", .fops = &beep_fops };

static ssize_t course_store(struct kobject *folder, struct kobj_attribute *file, const char *bytes, size_t length)
{
	if (length != sizeof(int))
		pr_alert("lab: FAULT %s write of %zu bytes, not 4\n", file->attr.name, length);
	pr_info("lab: %s %02x\n", file->attr.name, *(const int *)bytes != 0);
	return length;
}

static int add_course_files(void)
{
	static const char *const names[] = { "beep", "led_d7", "led_d8", "led_d9", "led_d10", "led_all" };
	static struct kobj_attribute files[ARRAY_SIZE(names)];
	struct kobject *folder = kobject_create_and_add("gec_ctrl", kernel_kobj);
	int i, error = 0;

	for (i = 0; i < ARRAY_SIZE(names) && !error; i++) {
		files[i] = (struct kobj_attribute){ .attr = { names[i], 0200 }, .store = course_store };
		error = sysfs_create_file(folder, &files[i].attr);
	}
	return error;
}

static int add_stock_outputs(void)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(leds); i++) {
		leds[i].name = kasprintf(GFP_KERNEL, "led%d", i + 1);
		leds[i].brightness_set = set_led;
		led_classdev_register(NULL, &leds[i]);
	}
	return misc_register(&beep);
}

static int __init board_init(void)
{
	int i, error = 0;

	if (!is_panel("gslX680") && !is_panel("ft5x0x") && !is_panel("android") && !is_panel("usb") && !is_panel("none"))
		pr_alert("lab: FAULT no panel %s\n", panel);
	for (i = 0; i <= node && !error; i++)
		error = add_screen();
	return error ?: (course ? add_course_files() : add_stock_outputs()) ?: is_panel("none") ? 0 : add_touch();
}
module_init(board_init);
MODULE_LICENSE("Dual MIT/GPL");
