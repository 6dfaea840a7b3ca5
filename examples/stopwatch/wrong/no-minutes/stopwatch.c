/* Wrong: it shows 0060 after a minute. */
#include <linux/fs.h>
#include <linux/gpio.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/sched.h>

enum { HOME, BACK, VOL_UP, VOL_DOWN, KEYS };
static const int pins[KEYS] = {IMX_GPIO_NR(1, 11), IMX_GPIO_NR(1, 12), IMX_GPIO_NR(2, 15), IMX_GPIO_NR(5, 14)};

static DECLARE_WAIT_QUEUE_HEAD(writers);
static struct timer_list timer;
static void __iomem *fnd;
static int tenths;
static bool is_over;

static void show(void) {
    int minutes = tenths / 1000 % 60, seconds = tenths / 10 % 100;
    writew(minutes / 10 << 12 | minutes % 10 << 8 | seconds / 10 << 4 | seconds % 10, fnd);
}

static void tick(unsigned long unused) {
    tenths++;
    show();
    mod_timer(&timer, timer.expires + HZ / 10);
}

static irqreturn_t on_key(int irq, void *pin) {
    switch ((const int *)pin - pins) {
    case HOME:
        if (!timer_pending(&timer))
            mod_timer(&timer, jiffies + HZ / 10);
        break;
    case BACK:
        del_timer(&timer);
        break;
    case VOL_UP:
        tenths = 0;
        show();
        break;
    case VOL_DOWN:
        is_over = true;
        wake_up_interruptible(&writers);
    }
    return IRQ_HANDLED;
}

static ssize_t stopwatch_write(struct file *file, const char __user *buffer, size_t length, loff_t *position) {
    is_over = false;
    return wait_event_interruptible(writers, is_over) ? -ERESTARTSYS : length;
}

static const struct file_operations operations = {.owner = THIS_MODULE, .write = stopwatch_write};

static int __init stopwatch_init(void) {
    int key, error = register_chrdev(242, "stopwatch", &operations);

    if (error)
        return error;
    fnd = ioremap(0x08000004, 2);
    setup_timer(&timer, tick, 0);
    for (key = 0; key < KEYS; key++) {
        gpio_direction_input(pins[key]);
        if (request_irq(gpio_to_irq(pins[key]), on_key, IRQF_TRIGGER_FALLING, "stopwatch", (void *)&pins[key]))
            printk(KERN_WARNING "stopwatch: key %d is taken\n", key);
    }
    return 0;
}

static void __exit stopwatch_exit(void) {
    int key;

    for (key = 0; key < KEYS; key++)
        free_irq(gpio_to_irq(pins[key]), (void *)&pins[key]);
    del_timer_sync(&timer);
    iounmap(fnd);
    unregister_chrdev(242, "stopwatch");
}

module_init(stopwatch_init);
module_exit(stopwatch_exit);
MODULE_LICENSE("GPL");
