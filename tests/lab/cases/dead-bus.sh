# The interface module loads without its GPIO pins, and only the kernel's log says so.
hardware_line BCM2835
mkdir -p /etc
echo 'student:x:1000:1000::/tmp:/bin/sh' >/etc/passwd

insmod /modules/fpga_interface_driver.ko gpio_error=-517
exits 1 linux34 achro setup --modules /modules >said.txt 2>&1
contains 'the cause' "$(cat said.txt)" 'Unable to request address GPIOs: -517'
contains 'the remedy' "$(cat said.txt)" 'Start a kernel up to 6.1'
equal 'the device modules after that' "$(grep -c '^fpga_dot' /proc/modules || true)" 0
linux34 achro detect >said.txt
equal 'the failing devices' "$(grep -c ' failing ' said.txt)" 8
equal 'the explanations' "$(grep -c 'bus is dead' said.txt)" 1

rmmod fpga_interface_driver
insmod /modules/fpga_interface_driver.ko gpio_error=-16
insmod /modules/fpga_dot_driver.ko
mknod -m 666 /dev/fpga_dot c 262 0
contains 'the remedy for pins that are taken' "$(linux34 achro detect --json)" 'Turn off SPI'
echo 1 >/proc/sys/kernel/dmesg_restrict
contains 'what a student is told' "$(su student -c '/lab/achro detect')" 'this user cannot read it'

rmmod fpga_dot_driver fpga_interface_driver
contains 'set-up on a working bus' "$(linux34 achro setup --modules /modules)" '8 of 8 devices are ready.'
equal 'the ready devices' "$(linux34 achro detect | grep -c ' ready  /dev/fpga')" 8
equal 'the DIP switches at rest' "$(linux34 achro io dip)" '0xff on: none'

# Later lines push the module's own out of the log.
dmesg -c >/dev/null
linux34 achro detect >said.txt
equal 'the devices that nothing vouches for' "$(grep -c ' unchecked ' said.txt)" 8
contains 'how to check them' "$(cat said.txt)" 'look at the LEDs'
