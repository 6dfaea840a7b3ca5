/* What the loader looks for. It finds each thing by the name of its symbol. */
#pragma once

#define KERNEL_VERSION(a, b, c) ((a) * 65536 + (b) * 256 + (c))

struct module { char name[56]; };
struct module __this_module __attribute__((weak)) = { KBUILD_MODNAME };
#define THIS_MODULE (&__this_module)
#define module_name(module) ((module)->name)

#define module_init(function) int init_module(void) __attribute__((alias(#function)));
#define module_exit(function) void cleanup_module(void) __attribute__((alias(#function)));
#define device_initcall module_init
#define late_initcall module_init
#define subsys_initcall module_init
#define EXPORT_SYMBOL(name) const void *achro_export_##name = &name
#define EXPORT_SYMBOL_GPL EXPORT_SYMBOL

#define MODULE_LICENSE(text) static const char *ACHRO_NUMBERED(achro_license_, __COUNTER__) __used = text
#define ACHRO_NUMBERED(name, n) ACHRO_JOINED(name, n)
#define ACHRO_JOINED(a, b) a##b
#define MODULE_INFO(...) extern int achro_nothing
#define MODULE_AUTHOR MODULE_INFO
#define MODULE_DESCRIPTION MODULE_INFO
#define MODULE_VERSION MODULE_INFO
#define MODULE_ALIAS MODULE_INFO
#define MODULE_ALIAS_MISCDEV MODULE_INFO
#define MODULE_PARM_DESC MODULE_INFO
#define MODULE_DEVICE_TABLE MODULE_INFO
#define MODULE_SUPPORTED_DEVICE MODULE_INFO

struct achro_parameter { const char *type; void *address; unsigned long size, most; void *count; };
#define module_param_named(name, variable, type, mode) \
	struct achro_parameter achro_parameter_##name = { #type, &(variable), sizeof(variable), 1 }
#define module_param(name, type, mode) module_param_named(name, name, type, mode)
#define module_param_string(name, text, room, mode) struct achro_parameter achro_parameter_##name = { "string", text, room, 1 }
#define module_param_array(name, type, count, mode) \
	struct achro_parameter achro_parameter_##name = { #type, name, sizeof *name, ARRAY_SIZE(name), count }

ACHRO int try_module_get(struct module *module) { return !achro_claim(__func__, (long)module, 1, NULL, NULL, NULL); }
ACHRO void module_put(struct module *module) { achro_release("try_module_get", (long)module, NULL, NULL); }
