/* Counts the presses of K2, and lights LED D7 while the count is odd. A read of /dev/counter waits for the next one. */
#include <linux/fs.h>
#include <linux/gpio.h>
#include <linux/interrupt.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/uaccess.h>
#include <mach/platform.h>

#define KEY_K2 (PAD_GPIO_A + 28)
#define LED_D7 (PAD_GPIO_E + 13)

static DECLARE_WAIT_QUEUE_HEAD(readers);
static int count;
static bool has_changed;

static irqreturn_t on_press(int irq, void *data) {
    /* The LED is lit when its pin is low. */
    gpio_set_value(LED_D7, ++count % 2 == 0);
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

    /* The stock kernel gives this pin to its own driver. */
    gpio_free(LED_D7);
    error = gpio_request_one(LED_D7, GPIOF_OUT_INIT_HIGH, "d7");
    if (error)
        return error;
    error = request_irq(gpio_to_irq(KEY_K2), on_press, IRQF_TRIGGER_FALLING, "k2", NULL);
    if (error)
        goto free_led;
    error = misc_register(&node);
    if (error)
        goto free_key;
    printk(KERN_INFO "counter: loaded\n");
    return 0;

free_key:
    free_irq(gpio_to_irq(KEY_K2), NULL);
free_led:
    gpio_free(LED_D7);
    return error;
}

static void __exit counter_exit(void) {
    misc_deregister(&node);
    free_irq(gpio_to_irq(KEY_K2), NULL);
    gpio_free(LED_D7);
}

module_init(counter_init);
module_exit(counter_exit);
MODULE_LICENSE("GPL");
