/* Registers, pins and interrupts. */
#pragma once

ACHRO void *ioremap(unsigned long address, unsigned long size) { return ACHRO_POINTER((u32)address, size); }
ACHRO void achro_unmap(unsigned long address) { ACHRO_ASK(address); }
#define ioremap_nocache ioremap
#define iounmap(address) achro_unmap((unsigned long)(address))
ACHRO u32 achro_read(unsigned long address, int size) { return ACHRO_ASK(address, size); }
ACHRO void achro_write(u32 value, unsigned long address, int size) { ACHRO_ASK(address, size, value); }
#define readb(address) ((u8)achro_read((unsigned long)(address), 1))
#define readw(address) ((u16)achro_read((unsigned long)(address), 2))
#define readl(address) achro_read((unsigned long)(address), 4)
#define writeb(value, address) achro_write((u8)(value), (unsigned long)(address), 1)
#define writew(value, address) achro_write((u16)(value), (unsigned long)(address), 2)
#define writel(value, address) achro_write(value, (unsigned long)(address), 4)
#define inb readb
#define outb writeb
#define ioread8 readb
#define iowrite8 writeb
#define __raw_readb readb
#define __raw_writeb writeb
#define inw readw
#define outw writew
#define ioread16 readw
#define iowrite16 writew
#define __raw_readw readw
#define __raw_writew writew
#define inl readl
#define outl writel
#define ioread32 readl
#define iowrite32 writel
#define __raw_readl readl
#define __raw_writel writel
#define readl_relaxed readl
#define writel_relaxed writel
ACHRO struct resource *request_mem_region(unsigned long start, unsigned long size, const char *name)
{
	struct resource *region = achro_object(sizeof *region);
	*region = (struct resource){ start, start + size - 1, name, IORESOURCE_MEM };
	return achro_claim(__func__, region->start, size, NULL, NULL, NULL) ? NULL : region;
}
ACHRO void release_mem_region(unsigned long start, unsigned long size) { achro_release("request_mem_region", (u32)start, NULL, NULL); }
ACHRO int release_resource(struct resource *region) { release_mem_region(region->start, 0); return 0; }

enum { GPIOF_DIR_OUT, GPIOF_DIR_IN, GPIOF_INIT_LOW = 0, GPIOF_INIT_HIGH = 2, GPIOF_IN = 1, GPIOF_OUT_INIT_LOW = 0, GPIOF_OUT_INIT_HIGH = 2 };
struct gpio { unsigned gpio; unsigned long flags; const char *label; };
ACHRO bool gpio_is_valid(int pin) { return ACHRO_ASK(pin); }
ACHRO int gpio_request(unsigned pin, const char *label) { return gpio_is_valid(pin) ? achro_claim(__func__, pin, 1, NULL, NULL, NULL) : -EINVAL; }
ACHRO void gpio_free(unsigned pin) { achro_release("gpio_request", pin, NULL, NULL); }
ACHRO int gpio_direction_input(unsigned pin) { return ACHRO_ASK(pin); }
ACHRO int gpio_direction_output(unsigned pin, int level) { return ACHRO_ASK(pin, level); }
ACHRO int gpio_get_value(unsigned pin) { return ACHRO_ASK(pin); }
ACHRO void gpio_set_value(unsigned pin, int level) { ACHRO_ASK(pin, level); }
ACHRO int gpio_to_irq(unsigned pin) { return ACHRO_ASK(pin); }
#define irq_to_gpio(irq) ((irq) - gpio_to_irq(0))
#define gpio_get_value_cansleep gpio_get_value
#define gpio_set_value_cansleep gpio_set_value
#define __gpio_get_value gpio_get_value
#define __gpio_set_value gpio_set_value
/* A button here does not bounce, and no pin appears in /sys. */
ACHRO int gpio_set_debounce(unsigned pin, unsigned us) { return 0; }
ACHRO int gpio_export(unsigned pin, bool may_turn) { return 0; }
ACHRO void gpio_unexport(unsigned pin) {}
ACHRO int gpio_request_one(unsigned pin, unsigned long flags, const char *label)
{
	return gpio_request(pin, label) ?: flags & GPIOF_IN ? gpio_direction_input(pin) : gpio_direction_output(pin, flags & GPIOF_INIT_HIGH);
}
ACHRO void gpio_free_array(const struct gpio *pins, size_t count) { while (count--) gpio_free(pins[count].gpio); }
ACHRO int gpio_request_array(const struct gpio *pins, size_t count)
{
	int error = 0;
	size_t i;
	for (i = 0; i < count && !error; i++)
		if ((error = gpio_request_one(pins[i].gpio, pins[i].flags, pins[i].label))) gpio_free_array(pins, i);
	return error;
}

typedef enum irqreturn { IRQ_NONE, IRQ_HANDLED, IRQ_WAKE_THREAD } irqreturn_t;
typedef irqreturn_t (*irq_handler_t)(int, void *);
struct pt_regs;
#define IRQ_RETVAL(is_handled) ((is_handled) ? IRQ_HANDLED : IRQ_NONE)
enum { IRQF_TRIGGER_NONE, IRQF_TRIGGER_RISING, IRQF_TRIGGER_FALLING, IRQF_TRIGGER_HIGH = 4, IRQF_TRIGGER_LOW = 8,
	IRQF_DISABLED = 0x20, IRQF_SAMPLE_RANDOM = 0x40, IRQF_SHARED = 0x80, IRQF_ONESHOT = 0x2000, IRQF_NO_SUSPEND = 0x4000 };
enum { IRQ_TYPE_NONE, IRQ_TYPE_EDGE_RISING, IRQ_TYPE_EDGE_FALLING, IRQ_TYPE_EDGE_BOTH, IRQ_TYPE_LEVEL_HIGH, IRQ_TYPE_LEVEL_LOW = 8 };
ACHRO int request_threaded_irq(unsigned irq, irq_handler_t handler, irq_handler_t thread, unsigned long flags, const char *name, void *data)
{
	return ACHRO_ASK(irq, handler, thread, flags, data);
}
ACHRO int request_irq(unsigned irq, irq_handler_t handler, unsigned long flags, const char *name, void *data)
{
	return request_threaded_irq(irq, handler, NULL, flags, name, data);
}
ACHRO void free_irq(unsigned irq, void *data) { ACHRO_ASK(irq, data); }
ACHRO void disable_irq(unsigned irq) { ACHRO_ASK(irq); }
ACHRO void disable_irq_nosync(unsigned irq) { ACHRO_ASK(irq); }
ACHRO void enable_irq(unsigned irq) { ACHRO_ASK(irq); }
ACHRO int irq_set_irq_type(unsigned irq, unsigned type) { return ACHRO_ASK(irq, type); }

#if defined CONFIG_ARCH_MX6
#define IMX_GPIO_NR(bank, pin) (32 * ((bank) - 1) + (pin))
#elif defined CONFIG_ARCH_S5P6818
/* A project may have its own copy of the header with this guard. */
#ifndef __CFG_TYPE_H__
#define __CFG_TYPE_H__
enum { PAD_GPIO_A = 0, PAD_GPIO_B = 32, PAD_GPIO_C = 64, PAD_GPIO_D = 96, PAD_GPIO_E = 128, PAD_GPIO_ALV = 160 };
#endif
enum { IRQ_GPIO_START = 106, IRQ_GPIO_A_START = 106, IRQ_GPIO_B_START = 138, IRQ_GPIO_C_START = 170, IRQ_GPIO_D_START = 202,
	IRQ_GPIO_E_START = 234 };
enum { NX_GPIO_PADFUNC_0, NX_GPIO_PADFUNC_1, NX_GPIO_PADFUNC_2, NX_GPIO_PADFUNC_3 };
enum { RESET_ID_ADC, RESET_ID_PWM, RESET_ID_WDT, RESET_ID_WDT_POR };
#define PHY_BASEADDR_PWM 0xC0018000
#define PHY_BASEADDR_WDT 0xC0019000
#define PHY_BASEADDR_GPIOA 0xC001A000
#define PHY_BASEADDR_GPIOB 0xC001B000
#define PHY_BASEADDR_GPIOC 0xC001C000
#define PHY_BASEADDR_GPIOD 0xC001D000
#define PHY_BASEADDR_GPIOE 0xC001E000
#define PHY_BASEADDR_ADC 0xC0053000
/* No block here is ever held in reset. */
ACHRO void nxp_soc_peri_reset_set(int block) {}
ACHRO void nxp_soc_gpio_set_io_func(unsigned pin, unsigned function) { ACHRO_ASK(pin, function); }
ACHRO void nxp_soc_gpio_set_io_dir(unsigned pin, int is_output) { ACHRO_ASK(pin, is_output); }
ACHRO void nxp_soc_gpio_set_io_pull_enb(unsigned pin, int is_on) {}
ACHRO void nxp_soc_gpio_set_io_pull_sel(unsigned pin, int is_up) {}
#define nxp_soc_gpio_set_out_value gpio_set_value
#define nxp_soc_gpio_get_in_value gpio_get_value
#endif
