/* Lists, bits and atomic numbers. Tasks change places only between basic blocks, so a plain statement is atomic. */
#pragma once

struct list_head { struct list_head *next, *prev; };
#define LIST_HEAD_INIT(head) { &(head), &(head) }
#define LIST_HEAD(head) struct list_head head = LIST_HEAD_INIT(head)
ACHRO void INIT_LIST_HEAD(struct list_head *head) { head->prev = head->next = head; }
ACHRO void list_add(struct list_head *item, struct list_head *after)
{
	item->prev = after;
	item->next = after->next;
	item->next->prev = after->next = item;
}
ACHRO void list_add_tail(struct list_head *item, struct list_head *head) { list_add(item, head->prev); }
ACHRO void list_del_init(struct list_head *item) { item->prev->next = item->next; item->next->prev = item->prev; INIT_LIST_HEAD(item); }
ACHRO void list_del(struct list_head *item) { list_del_init(item); item->prev = item->next = NULL; }
ACHRO void list_move(struct list_head *item, struct list_head *head) { list_del(item); list_add(item, head); }
ACHRO void list_move_tail(struct list_head *item, struct list_head *head) { list_del(item); list_add_tail(item, head); }
ACHRO int list_empty(const struct list_head *head) { return head == head->next; }
ACHRO int list_is_last(const struct list_head *item, const struct list_head *head) { return head == item->next; }
#define list_entry container_of
#define list_first_entry(head, type, link) container_of((head)->next, type, link)
#define list_last_entry(head, type, link) container_of((head)->prev, type, link)
#define ACHRO_STEP(from, way, item, link) container_of((from)->way, typeof(*(item)), link)
#define ACHRO_WALK(item, head, link, way) \
	for (item = ACHRO_STEP(head, way, item, link); &item->link != (head); item = ACHRO_STEP(&item->link, way, item, link))
#define list_for_each(item, head) for (item = (head)->next; item != (head); item = item->next)
#define list_for_each_safe(item, later, head) for (item = (head)->next; later = item->next, item != (head); item = later)
#define list_for_each_entry(item, head, link) ACHRO_WALK(item, head, link, next)
#define list_for_each_entry_reverse(item, head, link) ACHRO_WALK(item, head, link, prev)
#define list_for_each_entry_safe(item, later, head, link) for (item = ACHRO_STEP(head, next, item, link); \
	&item->link != (head) && (later = ACHRO_STEP(&item->link, next, item, link), 1); item = later)

#define DECLARE_BITMAP(name, bits) unsigned long name[DIV_ROUND_UP(bits, BITS_PER_LONG)]
#define BIT_WORD(n) ((n) / BITS_PER_LONG)
#define BIT_MASK(n) BIT((n) % BITS_PER_LONG)
/* By bytes, since modules also pass the address of an `int`. */
ACHRO int test_bit(int n, const volatile void *bits) { return ((u8 *)bits)[n / 8] >> n % 8 & 1; }
ACHRO void set_bit(int n, volatile void *bits) { ((u8 *)bits)[n / 8] |= 1 << n % 8; }
ACHRO void clear_bit(int n, volatile void *bits) { ((u8 *)bits)[n / 8] &= ~(1 << n % 8); }
ACHRO void change_bit(int n, volatile void *bits) { ((u8 *)bits)[n / 8] ^= 1 << n % 8; }
ACHRO int test_and_set_bit(int n, volatile void *bits) { int was = test_bit(n, bits); set_bit(n, bits); return was; }
ACHRO int test_and_clear_bit(int n, volatile void *bits) { int was = test_bit(n, bits); clear_bit(n, bits); return was; }
#define __set_bit set_bit
#define __clear_bit clear_bit
ACHRO int fls(unsigned bits) { int n = 0; for (; bits; bits >>= 1) n++; return n; }
ACHRO int ffs(unsigned bits) { return fls(bits & -bits); }
ACHRO int hweight32(unsigned bits) { int n = 0; for (; bits; bits >>= 1) n += bits & 1; return n; }

typedef struct { int counter; } atomic_t;
#define ATOMIC_INIT(n) { n }
ACHRO int atomic_read(const atomic_t *a) { return a->counter; }
ACHRO void atomic_set(atomic_t *a, int n) { a->counter = n; }
ACHRO int atomic_add_return(int n, atomic_t *a) { return a->counter += n; }
ACHRO int atomic_xchg(atomic_t *a, int n) { swap(a->counter, n); return n; }
ACHRO int atomic_cmpxchg(atomic_t *a, int old, int n) { int was = a->counter; a->counter ^= (was ^ n) & -(was == old); return was; }
#define atomic_sub_return(n, a) atomic_add_return(-(n), a)
#define atomic_inc_return(a) atomic_add_return(1, a)
#define atomic_dec_return(a) atomic_add_return(-1, a)
#define atomic_add atomic_add_return
#define atomic_sub atomic_sub_return
#define atomic_inc atomic_inc_return
#define atomic_dec atomic_dec_return
#define atomic_inc_and_test(a) (!atomic_inc(a))
#define atomic_dec_and_test(a) (!atomic_dec(a))
#define atomic_sub_and_test(n, a) (!atomic_sub(n, a))
