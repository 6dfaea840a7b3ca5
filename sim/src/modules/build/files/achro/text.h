/* The log, strings, and numbers in text. */
#pragma once

int printk(const char *, ...);
int vprintk(const char *, va_list);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, va_list);
int sscanf(const char *, const char *, ...);
#define vsprintf(to, shape, values) vsnprintf(to, -1, shape, values)
#define scnprintf(to, room, ...) min_t(int, snprintf(to, room, __VA_ARGS__), max_t(int, room, 1) - 1)

#define KERN_EMERG "<0>"
#define KERN_ALERT "<1>"
#define KERN_CRIT "<2>"
#define KERN_ERR "<3>"
#define KERN_WARNING "<4>"
#define KERN_NOTICE "<5>"
#define KERN_INFO "<6>"
#define KERN_DEBUG "<7>"
#define KERN_DEFAULT "<d>"
#define KERN_CONT "<c>"
#ifndef pr_fmt
#define pr_fmt(shape) shape
#endif
#define pr_info(shape, ...) printk(KERN_INFO pr_fmt(shape), ##__VA_ARGS__)
#define pr_emerg pr_info
#define pr_alert pr_info
#define pr_crit pr_info
#define pr_err pr_info
#define pr_warn pr_info
#define pr_warning pr_info
#define pr_notice pr_info
#define pr_cont(...) printk(KERN_CONT __VA_ARGS__)
#ifdef DEBUG
#define pr_debug pr_info
#else
#define pr_debug(...) ((void)0)
#endif
#define pr_devel pr_debug
#define dev_info(device, ...) printk(KERN_INFO __VA_ARGS__)
#define dev_err dev_info
#define dev_warn dev_info
#define dev_notice dev_info
#define dev_dbg(device, ...) pr_debug(__VA_ARGS__)
#define printk_ratelimit() 1
#define printk_ratelimited printk

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);

ACHRO int achro_lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }
ACHRO int achro_is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
ACHRO size_t strnlen(const char *s, size_t most) { size_t n = 0; while (n < most && s[n]) n++; return n; }
ACHRO size_t strlen(const char *s) { return strnlen(s, -1); }
ACHRO char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
ACHRO char *strcat(char *to, const char *from) { strcpy(to + strlen(to), from); return to; }
ACHRO char *strncpy(char *to, const char *from, size_t room)
{
	size_t n = strnlen(from, room);
	memset(to + n, 0, room - n);
	return memcpy(to, from, n);
}
ACHRO char *strncat(char *to, const char *from, size_t most)
{
	size_t end = strlen(to), n = strnlen(from, most);
	((char *)memcpy(to + end, from, n))[n] = 0;
	return to;
}
ACHRO size_t strlcpy(char *to, const char *from, size_t room) { return snprintf(to, room, "%s", from); }
ACHRO size_t strlcat(char *to, const char *from, size_t room) { size_t end = strlen(to); return end + strlcpy(to + end, from, room - end); }
ACHRO ssize_t strscpy(char *to, const char *from, size_t room) { size_t n = strlcpy(to, from, room); return n < room ? n : -E2BIG; }
ACHRO int memcmp(const void *a, const void *b, size_t count)
{
	size_t i = 0;
	while (i < count && ((u8 *)a)[i] == ((u8 *)b)[i]) i++;
	return i < count ? ((u8 *)a)[i] - ((u8 *)b)[i] : 0;
}
ACHRO int strncmp(const char *a, const char *b, size_t most)
{
	while (most && *a && *a == *b) a++, b++, most--;
	return most ? (*a > *b) - (*a < *b) : 0;
}
ACHRO int strncasecmp(const char *a, const char *b, size_t most)
{
	while (most && *a && achro_lower(*a) == achro_lower(*b)) a++, b++, most--;
	return most ? achro_lower(*a) - achro_lower(*b) : 0;
}
ACHRO int strcmp(const char *a, const char *b) { return strncmp(a, b, -1); }
ACHRO int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, -1); }
ACHRO void *memchr(const void *s, int c, size_t count) { for (; count--; s++) if (*(u8 *)s == (u8)c) return (void *)s; return NULL; }
ACHRO char *strchr(const char *s, int c) { return memchr(s, c, strlen(s) + 1); }
ACHRO char *strrchr(const char *s, int c) { size_t n = strlen(s) + 1; while (n--) if (s[n] == (char)c) return (char *)s + n; return NULL; }
ACHRO char *strstr(const char *s, const char *part) { do if (!strncmp(s, part, strlen(part))) return (char *)s; while (*s++); return NULL; }
ACHRO size_t strspn(const char *s, const char *set) { size_t n = 0; while (s[n] && strchr(set, s[n])) n++; return n; }
ACHRO size_t strcspn(const char *s, const char *set) { size_t n = 0; while (!strchr(set, s[n])) n++; return n; }
ACHRO char *strpbrk(const char *s, const char *set) { s += strcspn(s, set); return *s ? (char *)s : NULL; }
ACHRO char *strsep(char **rest, const char *set)
{
	char *word = *rest;
	if (word && (*rest = strpbrk(word, set))) *(*rest)++ = 0;
	return word;
}
ACHRO char *skip_spaces(const char *s) { while (achro_is_space(*s)) s++; return (char *)s; }
ACHRO char *strim(char *s) { size_t n = strlen(s); while (n && achro_is_space(s[n - 1])) s[--n] = 0; return skip_spaces(s); }
ACHRO bool sysfs_streq(const char *a, const char *b) { size_t n = strcspn(a, "\n"); return n == strcspn(b, "\n") && !strncmp(a, b, n); }

ACHRO u64 simple_strtoull(const char *s, char **end, unsigned base)
{
	u64 number = 0;
	const char *digits = "0123456789abcdef", *digit;
	if (*s == '0' && achro_lower(s[1]) == 'x' && (base == 0 || base == 16)) s += 2, base = 16;
	if (!base) base = *s == '0' ? 8 : 10;
	for (; (digit = memchr(digits, achro_lower(*s), min(base, 16U))); s++) number = number * base + (digit - digits);
	if (end) *end = (char *)s;
	return number;
}
ACHRO s64 simple_strtoll(const char *s, char **end, unsigned base) { return (*s == '-' ? -1 : 1) * simple_strtoull(s + (*s == '-'), end, base); }
ACHRO unsigned long simple_strtoul(const char *s, char **end, unsigned base) { return simple_strtoull(s, end, base); }
ACHRO long simple_strtol(const char *s, char **end, unsigned base) { return simple_strtoll(s, end, base); }
/* The whole text must be the number, apart from one line end. */
ACHRO int achro_parse(const char *s, unsigned base, bool is_signed, s64 *number)
{
	char *end;
	const char *digits = s + (*s == '+' || (is_signed && *s == '-'));
	*number = (*s == '-' ? -1 : 1) * simple_strtoull(digits, &end, base);
	return end == digits || end[*end == '\n'] ? -EINVAL : 0;
}
#define ACHRO_PARSER(name, type) ACHRO int name(const char *s, unsigned base, type *to) { s64 number; \
	return achro_parse(s, base, (type)-1 < 0, &number) ?: (type)number != number ? -ERANGE : (*to = number, 0); }
ACHRO_PARSER(kstrtoint, int) ACHRO_PARSER(kstrtouint, unsigned) ACHRO_PARSER(kstrtol, long) ACHRO_PARSER(kstrtoul, unsigned long)
ACHRO_PARSER(kstrtoll, s64) ACHRO_PARSER(kstrtoull, u64) ACHRO_PARSER(kstrtou8, u8) ACHRO_PARSER(kstrtos8, s8)
ACHRO_PARSER(kstrtou16, u16) ACHRO_PARSER(kstrtos16, s16) ACHRO_PARSER(kstrtou32, u32) ACHRO_PARSER(kstrtos32, s32)
#define strict_strtol kstrtol
#define strict_strtoul kstrtoul
