/* Tasks, signals, wait queues and locks. */
#pragma once

/* achro fills in the first three members. */
struct task_struct { pid_t pid, tgid; char comm[16]; int (*achro_function)(void *); void *achro_data; int achro_must_stop, achro_result; };
enum { TASK_RUNNING, TASK_INTERRUPTIBLE, TASK_UNINTERRUPTIBLE, TASK_NORMAL };
#define MAX_SCHEDULE_TIMEOUT LONG_MAX
ACHRO struct task_struct *get_current(void) { return ACHRO_POINTER(0); }
#define current get_current()
#define task_pid_nr(task) ((task)->pid)
ACHRO void set_current_state(int state) { ACHRO_ASK(state); }
#define __set_current_state set_current_state
ACHRO long schedule_timeout(long ticks) { return ACHRO_ASK(ticks); }
ACHRO void schedule(void) { schedule_timeout(MAX_SCHEDULE_TIMEOUT); }
#define cond_resched schedule
#define yield schedule
#define might_sleep barrier
ACHRO int wake_up_process(struct task_struct *task) { return ACHRO_ASK(task); }
ACHRO int signal_pending(struct task_struct *task) { return ACHRO_ASK(0); }
ACHRO int in_interrupt(void) { return ACHRO_ASK(0); }
ACHRO long schedule_timeout_interruptible(long ticks) { set_current_state(TASK_INTERRUPTIBLE); return schedule_timeout(ticks); }
ACHRO long schedule_timeout_uninterruptible(long ticks) { set_current_state(TASK_UNINTERRUPTIBLE); return schedule_timeout(ticks); }
ACHRO void msleep(unsigned ms) { long left = msecs_to_jiffies(ms) + 1; while (left) left = schedule_timeout_uninterruptible(left); }
ACHRO unsigned long msleep_interruptible(unsigned ms)
{
	long left = msecs_to_jiffies(ms) + 1;
	while (left && !signal_pending(NULL)) left = schedule_timeout_interruptible(left);
	return jiffies_to_msecs(left);
}
ACHRO void usleep_range(unsigned long least, unsigned long most) { ACHRO_ASK(least); }
#define ssleep(s) msleep((s) * 1000)

enum { SIGHUP = 1, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE,
	SIGALRM, SIGTERM, SIGCHLD = 17, SIGCONT, SIGSTOP, SIGTSTP, SIGIO = 29, SIGPOLL = 29, SIGRTMIN = 32 };
enum { SI_QUEUE = -1, SI_USER, SI_KERNEL = 128, POLL_IN = 1, POLL_OUT };
enum pid_type { PIDTYPE_PID };
typedef struct siginfo { int si_signo, si_errno, si_code, si_pid, si_uid, si_int; } siginfo_t;
#define kernel_siginfo siginfo
#define SEND_SIG_PRIV ((struct siginfo *)1)
/* A `struct pid` is that process's task. */
struct pid;
ACHRO struct pid *find_vpid(int number) { return ACHRO_POINTER(number); }
#define find_get_pid find_vpid
#define put_pid(pid) ((void)(pid))
#define task_pid(task) ((struct pid *)(task))
#define pid_task(pid, type) ((struct task_struct *)(pid))
#define get_pid_task pid_task
ACHRO int send_sig_info(int signal, struct siginfo *info, struct task_struct *task)
{
	return ACHRO_ASK(signal, task->tgid, info > SEND_SIG_PRIV ? info->si_int : 0);
}
#define send_sig(signal, task, is_kernel) send_sig_info(signal, NULL, task)
#define kill_pid(pid, signal, is_kernel) send_sig(signal, pid_task(pid, 0), 1)

/* A queue or a timer holds this once it is initialised. */
#define ACHRO_READY 0x600d
typedef struct wait_queue_head { unsigned long achro_ready; } wait_queue_head_t;
typedef struct { int unused; } wait_queue_t, wait_queue_entry_t;
#define __WAIT_QUEUE_HEAD_INITIALIZER(name) { ACHRO_READY }
#define DECLARE_WAIT_QUEUE_HEAD(name) wait_queue_head_t name = { ACHRO_READY }
#define DEFINE_WAIT(name) wait_queue_t name
#define DECLARE_WAITQUEUE(name, task) wait_queue_t name
#define init_waitqueue_entry(entry, task) ((void)0)
ACHRO void init_waitqueue_head(wait_queue_head_t *queue) { queue->achro_ready = ACHRO_READY; }
ACHRO void add_wait_queue(wait_queue_head_t *queue, wait_queue_t *entry) { ACHRO_ASK(queue); }
ACHRO void remove_wait_queue(wait_queue_head_t *queue, wait_queue_t *entry) { ACHRO_ASK(queue); }
ACHRO void prepare_to_wait(wait_queue_head_t *queue, wait_queue_t *entry, int state) { ACHRO_ASK(queue, state); }
ACHRO void finish_wait(wait_queue_head_t *queue, wait_queue_t *entry) { ACHRO_ASK(queue); }
ACHRO int waitqueue_active(wait_queue_head_t *queue) { return ACHRO_ASK(queue); }
ACHRO void __wake_up(wait_queue_head_t *queue, unsigned states, int count, void *key) { ACHRO_ASK(queue, states); }
#define wake_up(queue) __wake_up(queue, TASK_NORMAL, 1, NULL)
#define wake_up_all wake_up
#define wake_up_interruptible(queue) __wake_up(queue, TASK_INTERRUPTIBLE, 1, NULL)
#define wake_up_interruptible_all wake_up_interruptible
#define wake_up_interruptible_sync wake_up_interruptible

/* Gives the ticks that are left and at least 1, or 0 after them, or -ERESTARTSYS for a signal. */
#define ACHRO_WAIT(queue, condition, state, ticks) ({ \
	long achro_left = (ticks); \
	int achro_is_met = !!(condition); \
	while (!achro_is_met && achro_left > 0) { \
		prepare_to_wait(&(queue), NULL, state); \
		if (!(achro_is_met = !!(condition))) \
			achro_left = state == TASK_INTERRUPTIBLE && signal_pending(NULL) ? -ERESTARTSYS : schedule_timeout(achro_left); \
		finish_wait(&(queue), NULL); \
		achro_is_met = achro_is_met || (achro_left >= 0 && (condition)); \
	} \
	achro_is_met ? max(achro_left, 1L) : achro_left; })
#define wait_event_timeout(queue, condition, ticks) ACHRO_WAIT(queue, condition, TASK_UNINTERRUPTIBLE, ticks)
#define wait_event_interruptible_timeout(queue, condition, ticks) ACHRO_WAIT(queue, condition, TASK_INTERRUPTIBLE, ticks)
#define wait_event(queue, condition) ((void)wait_event_timeout(queue, condition, MAX_SCHEDULE_TIMEOUT))
#define wait_event_interruptible(queue, condition) \
	(wait_event_interruptible_timeout(queue, condition, MAX_SCHEDULE_TIMEOUT) < 0 ? -ERESTARTSYS : 0)
#define wait_event_killable wait_event_interruptible
#if LINUX_VERSION_CODE < KERNEL_VERSION(3, 15, 0)
ACHRO long achro_sleep_on(wait_queue_head_t *queue, int state, long ticks)
{
	prepare_to_wait(queue, NULL, state);
	ticks = schedule_timeout(ticks);
	finish_wait(queue, NULL);
	return ticks;
}
#define sleep_on_timeout(queue, ticks) achro_sleep_on(queue, TASK_UNINTERRUPTIBLE, ticks)
#define interruptible_sleep_on_timeout(queue, ticks) achro_sleep_on(queue, TASK_INTERRUPTIBLE, ticks)
#define sleep_on(queue) sleep_on_timeout(queue, MAX_SCHEDULE_TIMEOUT)
#define interruptible_sleep_on(queue) interruptible_sleep_on_timeout(queue, MAX_SCHEDULE_TIMEOUT)
#endif

struct semaphore { int count; wait_queue_head_t wait; };
#define DEFINE_SEMAPHORE(name) struct semaphore name = { 1, { ACHRO_READY } }
ACHRO void sema_init(struct semaphore *s, int count) { s->count = count; init_waitqueue_head(&s->wait); }
ACHRO int down_trylock(struct semaphore *s) { int is_free = s->count > 0; s->count -= is_free; return !is_free; }
ACHRO void down(struct semaphore *s) { wait_event(s->wait, !down_trylock(s)); }
ACHRO int down_interruptible(struct semaphore *s) { return wait_event_interruptible(s->wait, !down_trylock(s)) ? -EINTR : 0; }
ACHRO int down_timeout(struct semaphore *s, long ticks) { return wait_event_timeout(s->wait, !down_trylock(s), ticks) ? 0 : -ETIME; }
ACHRO void up(struct semaphore *s) { s->count++; wake_up(&s->wait); }
#define down_killable down_interruptible

struct mutex { struct semaphore achro; };
#define DEFINE_MUTEX(name) struct mutex name = { { 1, { ACHRO_READY } } }
ACHRO void mutex_init(struct mutex *m) { sema_init(&m->achro, 1); }
ACHRO void mutex_lock(struct mutex *m) { down(&m->achro); }
ACHRO int mutex_lock_interruptible(struct mutex *m) { return down_interruptible(&m->achro); }
ACHRO int mutex_trylock(struct mutex *m) { return !down_trylock(&m->achro); }
ACHRO int mutex_is_locked(struct mutex *m) { return m->achro.count < 1; }
ACHRO void mutex_unlock(struct mutex *m) { m->achro.count = 0; up(&m->achro); }
ACHRO void mutex_destroy(struct mutex *m) {}

struct completion { struct semaphore achro; };
#define DECLARE_COMPLETION(name) struct completion name = { { 0, { ACHRO_READY } } }
#define DECLARE_COMPLETION_ONSTACK DECLARE_COMPLETION
#define INIT_COMPLETION(c) init_completion(&(c))
#define reinit_completion init_completion
ACHRO void init_completion(struct completion *c) { sema_init(&c->achro, 0); }
ACHRO void complete(struct completion *c) { up(&c->achro); }
ACHRO void complete_all(struct completion *c) { c->achro.count = INT_MAX / 2; complete(c); }
ACHRO bool completion_done(struct completion *c) { return c->achro.count > 0; }
ACHRO void wait_for_completion(struct completion *c) { down(&c->achro); }
ACHRO int wait_for_completion_interruptible(struct completion *c) { return down_interruptible(&c->achro) ? -ERESTARTSYS : 0; }
#define wait_for_completion_timeout(c, ticks) wait_event_timeout((c)->achro.wait, !down_trylock(&(c)->achro), ticks)
#define wait_for_completion_interruptible_timeout(c, ticks) \
	wait_event_interruptible_timeout((c)->achro.wait, !down_trylock(&(c)->achro), ticks)

typedef struct { int unused; } spinlock_t, rwlock_t;
#define __SPIN_LOCK_UNLOCKED(name) { 0 }
#define DEFINE_SPINLOCK(name) spinlock_t name = { 0 }
#define DEFINE_RWLOCK DEFINE_SPINLOCK
ACHRO void spin_lock_init(spinlock_t *lock) { lock->unused = 0; }
/* A null lock only forbids sleep, and can be taken again. */
ACHRO void spin_lock(spinlock_t *lock) { ACHRO_ASK(lock); }
ACHRO int spin_trylock(spinlock_t *lock) { return ACHRO_ASK(lock); }
ACHRO void spin_unlock(spinlock_t *lock) { ACHRO_ASK(lock); }
/* Gives whether they were off. */
ACHRO unsigned long achro_interrupts_off(unsigned long are_off) { return ACHRO_ASK(are_off); }
#define local_irq_disable() ((void)achro_interrupts_off(1))
#define local_irq_enable() ((void)achro_interrupts_off(0))
#define local_irq_save(flags) ((flags) = achro_interrupts_off(1))
#define local_irq_restore(flags) ((void)achro_interrupts_off(flags))
#define spin_lock_irq(lock) (local_irq_disable(), spin_lock(lock))
#define spin_unlock_irq(lock) (spin_unlock(lock), local_irq_enable())
#define spin_lock_irqsave(lock, flags) (local_irq_save(flags), spin_lock(lock))
#define spin_unlock_irqrestore(lock, flags) (spin_unlock(lock), local_irq_restore(flags))
#define spin_lock_bh spin_lock
#define spin_unlock_bh spin_unlock
#define preempt_disable() spin_lock(NULL)
#define preempt_enable() spin_unlock(NULL)
#define rcu_read_lock barrier
#define rcu_read_unlock barrier
#define rwlock_init spin_lock_init
#define read_lock(lock) preempt_disable()
#define read_unlock(lock) preempt_enable()
#define write_lock spin_lock
#define write_unlock spin_unlock
