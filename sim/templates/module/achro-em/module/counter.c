/* Counts the presses of the first switch, and shows the count on the LEDs. A read of /dev/counter waits for the next one. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/timer.h>
#include <linux/uaccess.h>

#define SWITCH_ADDRESS 0x050
#define LED_ADDRESS 0x016

/* From the kit's fpga_interface_driver.ko. */
extern unsigned char iom_fpga_itf_read(unsigned int address);
extern ssize_t iom_fpga_itf_write(unsigned int address, unsigned char value);

static DECLARE_WAIT_QUEUE_HEAD(readers);
static int count;
static bool has_changed;
static struct timer_list timer;

/* The switches have no interrupt, so a timer looks at them. */
static void look(struct timer_list *unused) {
    static bool was_down;
    bool is_down = iom_fpga_itf_read(SWITCH_ADDRESS);

    if (is_down && !was_down) {
        iom_fpga_itf_write(LED_ADDRESS, ++count);
        has_changed = true;
        wake_up_interruptible(&readers);
    }
    was_down = is_down;
    mod_timer(&timer, jiffies + msecs_to_jiffies(20));
}

static ssize_t counter_read(struct file *file, char __user *buffer, size_t length, loff_t *position) {
    if (length < sizeof count)
        return -EINVAL;
    if (wait_event_interruptible(readers, has_changed))
        return -ERESTARTSYS;
    has_changed = false;
    return copy_to_user(buffer, &count, sizeof count) ? -EFAULT : sizeof count;
}

static const struct file_operations operations = {.owner = THIS_MODULE, .read = counter_read};
static struct miscdevice node = {.minor = MISC_DYNAMIC_MINOR, .name = "counter", .fops = &operations};

static int __init counter_init(void) {
    int error = misc_register(&node);

    if (error)
        return error;
    timer_setup(&timer, look, 0);
    mod_timer(&timer, jiffies);
    printk(KERN_INFO "counter: loaded\n");
    return 0;
}

static void __exit counter_exit(void) {
    del_timer_sync(&timer);
    misc_deregister(&node);
}

module_init(counter_init);
module_exit(counter_exit);
MODULE_LICENSE("GPL");
