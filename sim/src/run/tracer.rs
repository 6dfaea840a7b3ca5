//! The thread that follows the program and all that it starts, and answers the calls that the filters pick out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::Sender;
use nix::errno::Errno;
use nix::unistd::Pid;

use super::World;
use super::processes::Ending;
use crate::diagnose::crash;
use crate::linux::arm::Emulation;
use crate::linux::wall_clock::{self, WallClock};
use crate::linux::{devices, ipc, paths, signals, sockets};
use crate::sync::lock;
use crate::trace::filter;
use crate::trace::ptrace::{self, Event, Launch};
use crate::trace::thread::{Backlog, ReplacedCall, Reply, Thread};

pub enum Refusal {
    Ptrace(Errno),
    Seccomp,
    Exec(Errno),
    /// bubblewrap has failed, and has said why.
    Sandbox,
}

/// Returns once the program is loaded. The thread ends when the last of the program's processes has.
pub fn start(world: Arc<World>, launch: Launch) -> Result<JoinHandle<()>, Refusal> {
    // Orphans stay achro's children, and so do not linger as zombies where nothing else would reap them.
    let _ = nix::sys::prctl::set_child_subreaper(true);
    let (report, started) = crossbeam_channel::bounded(1);
    let thread = std::thread::spawn(move || {
        let has_terminal = launch.streams.is_some();
        let calls = paths::numbers().chain(devices::PIPE_CALLS.map(|(number, _)| number));
        let calls = filter::for_calls(
            calls.chain(signals::CALLS).chain(ipc::CALLS).chain(sockets::CALLS).chain([libc::SYS_getcwd]),
        );
        let clock_calls = world.wall_clock.iter().flat_map(|_| WallClock::rules());
        match ptrace::launch(launch, &filter::of_rules(calls.chain(clock_calls))) {
            Ok(first) => {
                let (backlog, replaced_calls, emulation) = Default::default();
                let is_setting_up = world.tree.mounts.is_sandbox();
                Tracer {
                    world,
                    first,
                    is_setting_up,
                    has_terminal,
                    report: Some(report),
                    backlog,
                    replaced_calls,
                    emulation,
                }
                .follow();
            }
            Err(errno) => _ = report.send(Err(Refusal::Ptrace(errno))),
        }
    });
    started.recv().unwrap_or(Err(Refusal::Exec(Errno::EINTR))).map(|()| thread)
}

struct Tracer {
    world: Arc<World>,
    first: Pid,
    /// While only bubblewrap runs. It is `first` until one of its processes starts the program.
    is_setting_up: bool,
    has_terminal: bool,
    /// Until the program is loaded.
    report: Option<Sender<Result<(), Refusal>>>,
    backlog: Backlog,
    replaced_calls: BTreeMap<Pid, ReplacedCall>,
    emulation: Emulation,
}

impl Tracer {
    fn follow(&mut self) {
        while let Some(event) = ptrace::wait(true) {
            self.backlog.push_back(event);
            // Taking all that are ready keeps a spinning thread from starving the others.
            self.backlog.extend(std::iter::from_fn(|| ptrace::wait(false)));
            while let Some((id, event)) = self.backlog.pop_front() {
                match event {
                    Event::Exited(status) => self.handle_exit(id, Ending::Exited(status)),
                    Event::Killed(signal) => self.handle_exit(id, Ending::Killed(signal)),
                    // A thread that calls `exec` takes over the id of the main one, whose last stop is then void.
                    _ if self.backlog.contains(&(id, Event::Executed)) => {}
                    // It fails only for a thread that has been killed meanwhile, and that is its next event.
                    _ => _ = self.handle(id, event),
                }
            }
        }
    }

    fn handle(&mut self, id: Pid, event: Event) -> nix::Result<()> {
        let (processes, replaced) = (&self.world.processes, self.replaced_calls.remove(&id));
        processes.note(id, None);
        match event {
            Event::Filtered => return self.answer(id),
            Event::Suspended => return ptrace::listen(id),
            // On a kit the shell leads the terminal's session, so a program's end does not hang up on its children.
            Event::Signal(libc::SIGHUP) if self.has_terminal && ptrace::is_from_kernel(id) => {}
            Event::Signal(signal) => {
                let place = crash::report(&Thread::new(id, &mut self.backlog)?, signal);
                place.into_iter().for_each(|line| self.world.warn_once(line));
                return ptrace::resume(id, signal);
            }
            Event::Boundary => replaced.map_or(Ok(()), |replaced| replaced.end(id))?,
            Event::Executed if !self.is_setting_up => {
                let former = ptrace::former_id(id)?;
                if former != id {
                    self.replaced_calls.remove(&former);
                    self.emulation.forget(former);
                    processes.remove(former);
                }
                let thread = Thread::new(id, &mut self.backlog)?;
                self.emulation.note_exec(&thread);
                if self.world.wall_clock.is_some() {
                    let _ = wall_clock::hide_vdso(&thread);
                }
                self.report.take().map(|report| report.send(Ok(())));
            }
            _ => {}
        }
        ptrace::resume(id, 0)
    }

    fn answer(&mut self, id: Pid) -> nix::Result<()> {
        let mut thread = Thread::new(id, &mut self.backlog)?;
        if self.is_setting_up {
            if id == self.first || thread.call.number != libc::SYS_execve {
                return ptrace::resume(id, 0);
            }
            (self.first, self.is_setting_up) = (id, false);
            self.world.processes.begin_with(id);
        }
        let reply = dispatch(&self.world, &mut self.emulation, &mut thread);
        let replaced = thread.reply(reply.unwrap_or_else(|errno| Reply::Return(-(errno as i64))))?;
        if let Some(replaced) = replaced {
            self.world.processes.note(id, Some(replaced.afterwards));
            self.replaced_calls.insert(id, replaced);
        }
        Ok(())
    }

    fn handle_exit(&mut self, id: Pid, ending: Ending) {
        self.replaced_calls.remove(&id);
        self.emulation.forget(id);
        self.world.processes.remove(id);
        lock(&self.world.advice.missing).note_ending(id, ending.status());
        if id != self.first {
            return;
        }
        self.world.processes.note_ending(ending);
        let refusal = match ending {
            Ending::Exited(ptrace::NO_SECCOMP) => Refusal::Seccomp,
            Ending::Exited(_) if self.world.tree.mounts.is_sandbox() => Refusal::Sandbox,
            Ending::Exited(errno) => Refusal::Exec(Errno::from_raw(errno.into())),
            Ending::Killed(_) => Refusal::Exec(Errno::EINTR),
        };
        self.report.take().map(|report| report.send(Err(refusal)));
    }
}

/// Hands a call to the part that knows it.
fn dispatch(world: &World, emulation: &mut Emulation, thread: &mut Thread) -> nix::Result<Reply> {
    if let Some(reply) = emulation.answer(world, thread)? {
        Ok(reply)
    } else if let Some(reply) = world.wall_clock.as_ref().and_then(|clock| clock.answer(thread, emulation)) {
        reply
    } else if paths::numbers().any(|number| number == thread.call.number) {
        paths::answer(world, thread)
    } else {
        match thread.call.number {
            libc::SYS_getcwd => paths::name_folder(world, thread),
            number if signals::CALLS.contains(&number) => signals::answer(world, thread),
            number if sockets::CALLS.contains(&number) => sockets::answer(world, thread),
            number if ipc::CALLS.contains(&number) => Ok(ipc::answer(thread)),
            _ => devices::answer(world, thread),
        }
    }
}
