/* Types, error numbers, arithmetic, and the way to ask achro for something. */
#pragma once

/* Inlined, so that a fault is reported at the module's own line. */
#define ACHRO static inline __attribute__((always_inline))
long long achro_call(const char *, unsigned long, unsigned long, unsigned long, unsigned long, unsigned long, unsigned long);
#define ACHRO_WORDS(name, a, b, c, d, e, f, ...) achro_call(name, (unsigned long)(a), (unsigned long)(b), \
	(unsigned long)(c), (unsigned long)(d), (unsigned long)(e), (unsigned long)(f))
/* Asks for the service that has the name of the enclosing function. See ../../../kernel/services.rs. */
#define ACHRO_ASK(...) ACHRO_WORDS(__func__, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define ACHRO_POINTER(...) ((void *)(unsigned long)ACHRO_ASK(__VA_ARGS__))

typedef unsigned char u8, __u8, uint8_t, u_char, u_int8_t, unchar;
typedef unsigned short u16, __u16, uint16_t, u_short, u_int16_t, ushort, umode_t, mode_t, __le16, __be16;
typedef unsigned u32, __u32, uint32_t, u_int, u_int32_t, uint, dev_t, gfp_t, fmode_t, uid_t, gid_t, __le32, __be32;
typedef unsigned resource_size_t, phys_addr_t, dma_addr_t, __poll_t;
typedef unsigned long u_long, ulong, uintptr_t;
typedef unsigned long long u64, __u64, uint64_t;
typedef signed char s8, __s8, int8_t;
typedef short s16, __s16, int16_t;
typedef int s32, __s32, int32_t, pid_t, clockid_t;
typedef long off_t, time_t, suseconds_t, clock_t;
typedef long long s64, __s64, int64_t, loff_t, time64_t;
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ssize_t, ptrdiff_t;
typedef _Bool bool;
enum { false, true };
typedef __builtin_va_list va_list;
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_copy __builtin_va_copy
#define va_end __builtin_va_end
#define NULL ((void *)0)

#define __user
#define __iomem
#define __force
#define __init
#define __exit
#define __initdata
#define __initconst
#define __exitdata
#define __devinit
#define __devexit
#define __devinitdata
#define __read_mostly
#define __must_check
#define __maybe_unused
#define __always_unused
#define asmlinkage
#define fallthrough
#define noinline
#define __always_inline inline
#define __used __attribute__((used))
#define __packed __attribute__((packed))
#define __aligned(n) __attribute__((aligned(n)))
#define __exit_p(f) f
#define __devexit_p(f) f
#define ACHRO_QUOTE(...) #__VA_ARGS__
#define __stringify(...) ACHRO_QUOTE(__VA_ARGS__)

enum {
	EPERM = 1, ENOENT, ESRCH, EINTR, EIO, ENXIO, E2BIG, ENOEXEC, EBADF, ECHILD, EAGAIN, ENOMEM, EACCES, EFAULT, ENOTBLK,
	EBUSY, EEXIST, EXDEV, ENODEV, ENOTDIR, EISDIR, EINVAL, ENFILE, EMFILE, ENOTTY, ETXTBSY, EFBIG, ENOSPC, ESPIPE, EROFS,
	EMLINK, EPIPE, EDOM, ERANGE, EDEADLK, ENAMETOOLONG, ENOLCK, ENOSYS, ENOTEMPTY, ELOOP, ENOMSG = 42, EBADRQC = 56,
	ENODATA = 61, ETIME, ECOMM = 70, EPROTO, EBADMSG = 74, EOVERFLOW, EBADFD = 77, EILSEQ = 84, ERESTART, EMSGSIZE = 90,
	EOPNOTSUPP = 95, ENOBUFS = 105, ETIMEDOUT = 110, EALREADY = 114, EINPROGRESS, EREMOTEIO = 121, ECANCELED = 125,
	ERESTARTSYS = 512, ENOIOCTLCMD = 515, EPROBE_DEFER = 517, ENOTSUPP = 524, EWOULDBLOCK = EAGAIN
};
#define IS_ERR_VALUE(x) ((unsigned long)(x) >= -4095UL)
ACHRO void *ERR_PTR(long error) { return (void *)error; }
ACHRO long PTR_ERR(const void *pointer) { return (long)pointer; }
ACHRO long IS_ERR(const void *pointer) { return IS_ERR_VALUE(pointer); }
ACHRO long IS_ERR_OR_NULL(const void *pointer) { return !pointer || IS_ERR(pointer); }

#define USHRT_MAX 0xffff
#define SHRT_MAX 0x7fff
#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX (~0U)
#define LONG_MAX __LONG_MAX__
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX (~0UL)
#define BITS_PER_LONG (__SIZEOF_LONG__ * 8)
#define PAGE_SHIFT 12
#define PAGE_SIZE 4096UL
#define PAGE_MASK (~(PAGE_SIZE - 1))
enum { SZ_4 = 4, SZ_8 = 8, SZ_16 = 16, SZ_32 = 32, SZ_64 = 64, SZ_128 = 128, SZ_256 = 256, SZ_512 = 512, SZ_1K = 1024,
	SZ_2K = 2048, SZ_4K = 4096, SZ_8K = 8192, SZ_16K = 16384, SZ_64K = 65536, SZ_1M = 1 << 20 };

#define likely(x) (!!(x))
#define unlikely(x) (!!(x))
#define offsetof(type, member) __builtin_offsetof(type, member)
#define container_of(inner, type, member) ((type *)((char *)(inner) - offsetof(type, member)))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof *(array))
#define BIT(n) (1UL << (n))
#define GENMASK(high, low) ((2UL << (high)) - (1UL << (low)))
#define DIV_ROUND_UP(n, step) (((n) + (step) - 1) / (step))
#define DIV_ROUND_CLOSEST(n, step) (((n) + (step) / 2) / (step))
#define roundup(n, step) (DIV_ROUND_UP(n, step) * (step))
#define ALIGN(n, step) roundup(n, step)
#define PAGE_ALIGN(n) ALIGN(n, PAGE_SIZE)
#define min(a, b) ({ __auto_type achro_a = (a); __auto_type achro_b = (b); achro_b < achro_a ? achro_b : achro_a; })
#define max(a, b) ({ __auto_type achro_c = (a); __auto_type achro_d = (b); achro_d > achro_c ? achro_d : achro_c; })
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp(x, low, high) min(max(x, low), high)
#define clamp_val clamp
#define clamp_t(type, x, low, high) clamp((type)(x), (type)(low), (type)(high))
#define abs(x) ({ long achro_x = sizeof(x) == sizeof(long) ? (long)(x) : (int)(x); achro_x < 0 ? -achro_x : achro_x; })
#define swap(a, b) ({ __auto_type achro_first = (a); (a) = (b); (b) = achro_first; })
s64 div64_s64(s64, s64);
u64 div64_u64(u64, u64);
#define div_s64 div64_s64
#define div_u64 div64_u64
ACHRO u64 div_u64_rem(u64 n, u32 by, u32 *rest) { u64 whole = div64_u64(n, by); *rest = n - whole * by; return whole; }
#define do_div(n, by) ({ u32 achro_rest; (n) = div_u64_rem(n, by, &achro_rest); achro_rest; })

#define barrier() ((void)0)
#define mb barrier
#define rmb barrier
#define wmb barrier
#define smp_mb barrier
#define smp_rmb barrier
#define smp_wmb barrier
#define cpu_relax barrier
#define ACCESS_ONCE(x) (x)
#define READ_ONCE(x) (x)
#define WRITE_ONCE(x, value) ((x) = (value))
#define smp_processor_id() 0

ACHRO void BUG(void) { ACHRO_ASK(0); }
ACHRO int WARN_ON(long is_wrong) { return is_wrong ? ACHRO_ASK(0), 1 : 0; }
#define WARN_ON_ONCE WARN_ON
#define WARN(is_wrong, ...) (WARN_ON(is_wrong) && (printk(__VA_ARGS__), 1))
#define BUG_ON(is_wrong) ((is_wrong) ? BUG() : (void)0)
#define BUILD_BUG_ON(is_wrong) BUG_ON(is_wrong)
#define panic(...) (printk(__VA_ARGS__), BUG())
#define dump_stack barrier

ACHRO u32 get_random_u32(void) { return ACHRO_ASK(0); }
#define get_random_int get_random_u32
#define random32 get_random_u32
#define prandom_u32 get_random_u32
ACHRO void get_random_bytes(void *to, int count) { while (count-- > 0) ((u8 *)to)[count] = get_random_u32(); }

/* What a module takes, and must give back. `maker` names a row of ../../../kernel/claims.rs. */
ACHRO int achro_claim(const char *maker, unsigned long key, unsigned long count, const char *name, const void *operations, const void *data)
{
	return ACHRO_ASK(maker, key, count, name, operations, data);
}
/* By `name` if there is one, and otherwise by `key`. `data` must be the same too, unless it is null. */
ACHRO void achro_release(const char *maker, unsigned long key, const char *name, const void *data) { ACHRO_ASK(maker, key, name, data); }
/* The key of the nth claim with this name, or null. */
ACHRO void *achro_find(const char *maker, const char *name, int nth) { return ACHRO_POINTER(maker, name, nth); }
