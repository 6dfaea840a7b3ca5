# Prints a line for each module of a kbuild Makefile: its name, its objects and its compiler options.
src := $(ACHRO_FOLDER)
obj := $(src)
M := $(src)
include $(firstword $(wildcard Kbuild Makefile makefile))

achro_objects = $(or $(strip $($1-objs) $($1-y) $($1-m)),$1.o)
achro_options = $(EXTRA_CFLAGS) $(ccflags-y) $(foreach object,$(call achro_objects,$1),$(CFLAGS_$(object)))
$(foreach module,$(basename $(filter %.o,$(obj-m))),\
  $(info achro|$(module)|$(call achro_objects,$(module))|$(filter -D% -U% -I% -std=%,$(call achro_options,$(module)))))

achro-list: ;@:
