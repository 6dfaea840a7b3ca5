/* What nearly every header of the kernel stands for. ../../headers.rs lists their names. */
#include <achro/base.h>
#include <achro/text.h>
#include <achro/containers.h>
#include <achro/module.h>
#include <achro/memory.h>
#include <achro/time.h>
#include <achro/waiting.h>
#include <achro/deferred.h>
#include <achro/files.h>
#include <achro/devices.h>
#include <achro/hardware.h>
