# achro reads only this line.
obj-m := counter.o

# For the kit, build counter.ko against its kernel's tree: make KERNEL=/path/to/kernel
KERNEL ?= /usr/src/kernel
CROSS_COMPILE ?= arm-linux-gnueabi-

all:
	$(MAKE) -C $(KERNEL) M=$(CURDIR) ARCH=arm CROSS_COMPILE=$(CROSS_COMPILE) modules
