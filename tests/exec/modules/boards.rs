//! Registers and pins drive the same readings as the stock drivers.

use super::{passes, run, write};
use crate::programs::Bench;

const OUTPUTS: &str = "expect fnd 1234\nexpect led 81\nexpect buzzer 01\nexpect motor 01011e\nexpect lcd line 1 is \"ab\"\n\
                       expect dot 007f0000000000000000";

#[test]
fn the_imx6qs_fpga_has_words() {
    let code = "ACT { void *p = ioremap(0x08000000, 4096);
        outw(0x1234, p + 4); outw(0x81, p + 0x16); outw(1, p + 0x70); outw(1, p + 0xc); outw(1, p + 0xe); outw(30, p + 0x10);
        outw('a' << 8 | 'b', p + 0x90); *(volatile u16 *)(p + 0x212) = 0xff;
        printk(\"%x %x %x %x\\n\", inw(p), inw(p + 0x52), inw(p + 0x54), inw(p + 4)); iounmap(p); }";
    let script = format!(
        "dip 0x41\nhold 2\n{OUTPUTS}\nexpect dmesg \"41 0 1 1234\"\nhold reset\nkey enter\nexpect new dmesg \"0 52 54\""
    );
    let finished = run("achro-imx6q", code, "echo > /dev/own; read line; echo > /dev/own", &script);
    assert_eq!(finished.status, 0, "{finished:?}");
}

#[test]
fn the_achro_ems_fpga_has_bytes() {
    let code = "extern long iom_fpga_itf_write(unsigned, u8); extern u8 iom_fpga_itf_read(unsigned);
        static u16 all[][2] = {3, 0x12, 4, 0x34, 0x16, 0x81, 0x70, 1, 0xc, 1, 0xe, 1, 0x10, 30, 0x90, 'a', 0x91, 'b', 0x211, 0xff};
        ACT { int i; for (i = 0; i < 10; i++) iom_fpga_itf_write(all[i][0], all[i][1]);
        printk(\"%x %x\\n\", iom_fpga_itf_read(0), iom_fpga_itf_read(0x52)); }";
    passes(run("achro-em", code, "echo > /dev/own", &format!("dip 0x41\nhold 2\n{OUTPUTS}\nexpect dmesg \"41 1\"")));
}

#[test]
fn a_pin_lights_its_led_only_as_an_output() {
    let code = "ACT { volatile unsigned *c = ioremap(0xC001C000, 64);
        if (byte == 'a') { gpio_set_value(PAD_GPIO_E + 13, 0); c[0] &= ~(1 << 17); }
        if (byte == 'b') { gpio_direction_output(PAD_GPIO_E + 13, 0); c[1] |= 1 << 17; }
        if (byte == 'c') c[9] &= ~(3 << 2);
        iounmap(c); }";
    let script = "type \"a\\n\"\nexpect led 00 for 100\ntype \"b\\n\"\nexpect led c0\ntype \"c\\n\"\nexpect led 80";
    passes(run("gec6818", code, "while read line; do echo $line > /dev/own; done", script));
}

#[test]
fn the_gec6818_has_keys_pwm_and_a_converter() {
    let code = "ACT { volatile unsigned *adc = ioremap(0xC0053000, 20), *b = ioremap(0xC001B000, 64);
        struct pwm_device *tone = pwm_request(2, \"tone\");
        adc[0] |= 1; while (adc[0] & 1) ;
        printk(\"steps %d\\n\", adc[1]);
        while (b[6] >> 30 & 1) ;
        pwm_config(tone, 500000, 1000000); pwm_enable(tone); mdelay(300); pwm_disable(tone);
        pwm_free(tone); iounmap(adc); iounmap(b); }";
    let script = "set adc 900\nexpect dmesg \"steps 2048\"\nexpect buzzer 00 for 100\npress k3\nexpect saw buzzer 01 lasting 299..301";
    passes(run("gec6818", code, "echo > /dev/own", script));
}

#[test]
fn an_interrupt_comes_at_each_chosen_edge_even_with_no_program() {
    let code = "ACT {} static irqreturn_t on_key(int irq, void *data) { printk(\"%d at %d\\n\", gpio_get_value(142), (int)(jiffies % 1000)); return IRQ_HANDLED; }
        #define START request_irq(gpio_to_irq(IMX_GPIO_NR(5, 14)), on_key, IRQF_TRIGGER_FALLING | IRQF_TRIGGER_RISING, \"k\", 0)
        #define END free_irq(gpio_to_irq(142), 0)";
    let script = "wait 500\npress vol- 3000\nexpect dmesg \"0 at 50\"\nexpect dmesg \"1 at 350\"\npress back\nexpect never dmesg \"at\"";
    passes(run("achro-imx6q", code, "true", script));
}

#[test]
fn dev_mem_reaches_the_same_registers() {
    let bench = Bench::new(&["cc"]);
    let program = "#include <fcntl.h>\n#include <stdlib.h>\n#include <sys/mman.h>\n#include <unistd.h>
        int main(int count, char **words) {
            volatile unsigned *at = mmap(0, 0x5000 - 0x4000 * (count > 1), 3, MAP_SHARED, open(\"/dev/mem\", O_RDWR), count > 1 ? 0x08000000 : 0xC001A000);
            for (;; usleep(10000))
                if (count > 1) at[1] = at[0] & 0xff;
                else at[0x1001] = 1 << 13, at[0x1000] = (at[6] >> 28 & 1) << 13;
        }";
    write(&bench, "map.c", program);
    bench.compile(bench.path("map.c").to_str().unwrap());
    bench.run("achro-imx6q", &["./map", "fpga"], "dip 0x42\nexpect fnd 0042").ok();
    let finished = bench.run("gec6818", &["./map"], "expect led 00 for 50\nhold k2\nexpect led 80");
    assert_eq!(finished.status, 0, "{finished:?}");
}
