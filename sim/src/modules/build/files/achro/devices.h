/* Nodes that appear by themselves, files in /sys, and the platform bus. */
#pragma once

#define ACHRO_PATH(...) ({ snprintf(achro_path, sizeof achro_path, __VA_ARGS__); achro_path; })

struct class { const char *name; struct module *owner; };
struct of_device_id { char name[32], type[32], compatible[128]; const void *data; };
struct device_driver { const char *name; struct module *owner; const struct of_device_id *of_match_table; const void *pm; };
struct device {
	struct kobject kobj;
	struct device *parent;
	const char *init_name;
	struct device_driver *driver;
	void *platform_data, *driver_data, *of_node;
	dev_t devt;
	void (*release)(struct device *);
};
#define of_match_ptr(table) NULL
#define dev_name(device) ((device)->kobj.name)
#define dev_get_platdata(device) ((device)->platform_data)
#define dev_get_drvdata(device) ((device)->driver_data)
#define dev_set_drvdata(device, data) ((device)->driver_data = (data))

ACHRO struct class *achro_class(const char *name)
{
	struct class *made = achro_object(sizeof *made);
	int error = achro_claim("class_create", (long)made, 1, made->name = name, NULL, NULL);
	return error ? ERR_PTR(error) : made;
}
#define class_create(owner, name) achro_class(name)
ACHRO void class_destroy(struct class *class) { if (!IS_ERR_OR_NULL(class)) achro_release("class_create", (long)class, NULL, NULL); }
#define class_unregister(class) ((void)(class))
ACHRO struct device *achro_device(const char *class, dev_t number, void *data, const char *name)
{
	struct device *made = achro_object(sizeof *made + strlen(name) + 1);
	made->kobj.name = strcpy((char *)(made + 1), name);
	snprintf(made->kobj.achro_path, sizeof made->kobj.achro_path, "/sys/class/%s/%s", class, name);
	made->devt = number;
	made->driver_data = data;
	return made;
}
#define device_create(owner, parent, number, data, ...) ({ char achro_path[64]; struct class *achro_owner = (owner); \
	struct device *achro_made = IS_ERR_OR_NULL(achro_owner) ? ERR_PTR(-ENODEV) : achro_device(achro_owner->name, number, data, ACHRO_PATH(__VA_ARGS__)); \
	int achro_error = IS_ERR(achro_made) ? 0 : achro_claim("device_create", achro_made->devt, 1, achro_path, NULL, achro_owner); \
	achro_error ? (struct device *)ERR_PTR(achro_error) : achro_made; })
ACHRO void device_destroy(struct class *class, dev_t number) { achro_release("device_create", number, NULL, class); }
ACHRO void device_unregister(struct device *device) { device_destroy(NULL, device->devt); }

#define MISC_MAJOR 10
#define MISC_DYNAMIC_MINOR 255
struct miscdevice {
	int minor;
	const char *name;
	const struct file_operations *fops;
	struct device *parent, *this_device;
	const char *nodename;
	umode_t mode;
};
ACHRO int misc_register(struct miscdevice *misc)
{
	int is_dynamic = misc->minor == MISC_DYNAMIC_MINOR, minor = is_dynamic ? 55 : misc->minor, error;
	do error = achro_claim(__func__, MKDEV(MISC_MAJOR, minor), 1, misc->nodename ?: misc->name, misc->fops, misc);
	while (error == -EBUSY && is_dynamic && minor--);
	if (!error) misc->this_device = achro_device("misc", MKDEV(MISC_MAJOR, misc->minor = minor), misc, misc->name);
	return error;
}
ACHRO int misc_deregister(struct miscdevice *misc) { achro_release("misc_register", MKDEV(MISC_MAJOR, misc->minor), NULL, misc); return 0; }

/* A device starts with its kobject, so both kinds of attribute are called alike. */
struct attribute { const char *name; umode_t mode; };
struct attribute_group { const char *name; struct attribute **attrs; };
#define ACHRO_ATTRIBUTE(tag, owner) struct tag { struct attribute attr; ssize_t (*show)(struct owner *, struct tag *, char *); \
	ssize_t (*store)(struct owner *, struct tag *, const char *, size_t); }
ACHRO_ATTRIBUTE(kobj_attribute, kobject);
ACHRO_ATTRIBUTE(device_attribute, device);
#define __ATTR(name, mode, show, store) { { #name, mode }, show, store }
#define __ATTR_RO(name) __ATTR(name, 0444, name##_show, NULL)
#define __ATTR_RW(name) __ATTR(name, 0644, name##_show, name##_store)
#define DEVICE_ATTR(name, mode, show, store) struct device_attribute dev_attr_##name = __ATTR(name, mode, show, store)
#define DEVICE_ATTR_RO(name) DEVICE_ATTR(name, 0444, name##_show, NULL)
#define DEVICE_ATTR_WO(name) DEVICE_ATTR(name, 0200, NULL, name##_store)
#define DEVICE_ATTR_RW(name) DEVICE_ATTR(name, 0644, name##_show, name##_store)
struct achro_attribute { struct file_operations operations; struct kobject *owner; struct kobj_attribute *attribute; ssize_t length; char page[PAGE_SIZE + 1]; };
static inline ssize_t achro_show(struct file *file, char *to, size_t count, loff_t *position)
{
	struct achro_attribute *a = file->private_data;
	if (!*position) a->length = a->attribute->show ? (int)a->attribute->show(a->owner, a->attribute, a->page) : -EIO;
	return a->length < 0 ? a->length : simple_read_from_buffer(to, count, position, a->page, a->length);
}
static inline ssize_t achro_store(struct file *file, const char *from, size_t count, loff_t *position)
{
	struct achro_attribute *a = file->private_data;
	if (copy_from_user(a->page, from, count = min_t(size_t, count, PAGE_SIZE))) return -EFAULT;
	a->page[count] = 0;
	return a->attribute->store ? a->attribute->store(a->owner, a->attribute, a->page, count) : -EIO;
}
ACHRO int achro_attributes(struct kobject *owner, const char *folder, struct attribute *const *list, bool is_added)
{
	char achro_path[160];
	int error = 0;
	for (; *list && !error; list++) {
		struct achro_attribute *a = is_added ? achro_object(sizeof *a) : NULL;
		ACHRO_PATH("%s/%s%s%s", owner->achro_path, folder ?: "", folder ? "/" : "", (*list)->name);
		if (!a) { achro_release("sysfs_create_file", 0, achro_path, NULL); continue; }
		a->operations = (struct file_operations){ .read = achro_show, .write = achro_store, .llseek = default_llseek };
		a->owner = owner;
		a->attribute = (void *)*list;
		error = achro_claim("sysfs_create_file", (long)owner, 1, achro_path, a, a);
	}
	return error;
}
#define sysfs_create_group(owner, group) achro_attributes(owner, (group)->name, (group)->attrs, true)
#define sysfs_remove_group(owner, group) achro_attributes(owner, (group)->name, (group)->attrs, false)
#define sysfs_create_file(owner, one) achro_attributes(owner, NULL, (struct attribute *[]){ (void *)(one), NULL }, true)
#define sysfs_remove_file(owner, one) achro_attributes(owner, NULL, (struct attribute *[]){ (void *)(one), NULL }, false)
#define device_create_file(device, one) sysfs_create_file(&(device)->kobj, one)
#define device_remove_file(device, one) sysfs_remove_file(&(device)->kobj, one)
#define kernel_kobj (&(struct kobject){ "kernel", "/sys/kernel" })
ACHRO struct kobject *kobject_create_and_add(const char *name, struct kobject *parent)
{
	struct kobject *made = achro_object(sizeof *made);
	snprintf(made->achro_path, sizeof made->achro_path, "%s/%s", parent ? parent->achro_path : "/sys", made->name = name);
	return made;
}
/* Its files go when the module does. */
ACHRO void kobject_put(struct kobject *object) {}
#define kobject_del kobject_put

enum { IORESOURCE_IO = 0x100, IORESOURCE_MEM = 0x200, IORESOURCE_IRQ = 0x400, IORESOURCE_DMA = 0x800, ACHRO_RESOURCE_TYPE = 0x1f00 };
struct resource { resource_size_t start, end; const char *name; unsigned long flags; };
#define resource_size(resource) ((resource)->end - (resource)->start + 1)
#define DEFINE_RES_MEM(start, size) { start, (start) + (size) - 1, NULL, IORESOURCE_MEM }
#define DEFINE_RES_IRQ(irq) { irq, irq, NULL, IORESOURCE_IRQ }
typedef struct { int event; } pm_message_t;
struct platform_device { const char *name; int id; struct device dev; u32 num_resources; struct resource *resource; };
struct platform_driver {
	int (*probe)(struct platform_device *), (*remove)(struct platform_device *), (*resume)(struct platform_device *);
	int (*suspend)(struct platform_device *, pm_message_t);
	void (*shutdown)(struct platform_device *);
	struct device_driver driver;
};
#define to_platform_device(device) container_of(device, struct platform_device, dev)
#define platform_get_drvdata(device) dev_get_drvdata(&(device)->dev)
#define platform_set_drvdata(device, data) dev_set_drvdata(&(device)->dev, data)
ACHRO struct resource *platform_get_resource(struct platform_device *device, unsigned type, unsigned nth)
{
	unsigned i;
	for (i = 0; i < device->num_resources; i++)
		if ((device->resource[i].flags & ACHRO_RESOURCE_TYPE) == type && !nth--) return &device->resource[i];
	return NULL;
}
ACHRO int platform_get_irq(struct platform_device *device, unsigned nth)
{
	struct resource *found = platform_get_resource(device, IORESOURCE_IRQ, nth);
	return found ? found->start : -ENXIO;
}
ACHRO void achro_bind(struct platform_device *device, struct platform_driver *driver)
{
	if (!driver || device->dev.driver) return;
	device->dev.driver = &driver->driver;
	if (driver->probe && driver->probe(device)) device->dev.driver = NULL;
}
ACHRO void achro_unbind(struct platform_device *device)
{
	struct platform_driver *driver = container_of(device->dev.driver, struct platform_driver, driver);
	if (device->dev.driver && driver->remove) driver->remove(device);
	device->dev.driver = NULL;
}
ACHRO int platform_device_register(struct platform_device *device)
{
	struct kobject *object = &device->dev.kobj;
	snprintf(object->achro_path, sizeof object->achro_path, device->id < 0 ? "/sys/devices/platform/%s" : "/sys/devices/platform/%s.%d",
		object->name = device->name, device->id);
	achro_claim(__func__, (long)device, 1, device->name, NULL, NULL);
	achro_bind(device, achro_find("platform_driver_register", device->name, 0));
	return 0;
}
ACHRO void platform_device_unregister(struct platform_device *device)
{
	achro_unbind(device);
	achro_release("platform_device_register", (long)device, NULL, NULL);
	if (device->dev.release) device->dev.release(&device->dev);
}
ACHRO int platform_driver_register(struct platform_driver *driver)
{
	struct platform_device *device;
	int nth = 0, error = achro_claim(__func__, (long)driver, 1, driver->driver.name, NULL, NULL);
	while (!error && (device = achro_find("platform_device_register", driver->driver.name, nth++))) achro_bind(device, driver);
	return error;
}
ACHRO void platform_driver_unregister(struct platform_driver *driver)
{
	struct platform_device *device;
	int nth = 0;
	while ((device = achro_find("platform_device_register", driver->driver.name, nth++))) achro_unbind(device);
	achro_release("platform_driver_register", (long)driver, NULL, NULL);
}
#define module_platform_driver(driver) int init_module(void) { return platform_driver_register(&driver); } \
	void cleanup_module(void) { platform_driver_unregister(&driver); }
#define module_misc_device(misc) int init_module(void) { return misc_register(&misc); } void cleanup_module(void) { misc_deregister(&misc); }
