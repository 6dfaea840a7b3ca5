/* Counts the presses of the HOME key, and shows the count on the LEDs. A read of /dev/counter waits for the next one. */
#include <linux/fs.h>
#include <linux/gpio.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#define HOME_KEY IMX_GPIO_NR(1, 11)
#define LED_ADDRESS 0x08000016

static DECLARE_WAIT_QUEUE_HEAD(readers);
static int count;
static bool has_changed;
static void __iomem *leds;

static irqreturn_t on_press(int irq, void *data) {
    writew(++count & 0xff, leds);
    has_changed = true;
    wake_up_interruptible(&readers);
    return IRQ_HANDLED;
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
    int error;

    leds = ioremap(LED_ADDRESS, 2);
    if (!leds)
        return -ENOMEM;
    gpio_direction_input(HOME_KEY);
    error = request_irq(gpio_to_irq(HOME_KEY), on_press, IRQF_TRIGGER_FALLING, "home", NULL);
    if (error)
        goto unmap;
    error = misc_register(&node);
    if (error)
        goto free_key;
    printk(KERN_INFO "counter: loaded\n");
    return 0;

free_key:
    free_irq(gpio_to_irq(HOME_KEY), NULL);
unmap:
    iounmap(leds);
    return error;
}

static void __exit counter_exit(void) {
    misc_deregister(&node);
    free_irq(gpio_to_irq(HOME_KEY), NULL);
    iounmap(leds);
}

module_init(counter_init);
module_exit(counter_exit);
MODULE_LICENSE("GPL");
