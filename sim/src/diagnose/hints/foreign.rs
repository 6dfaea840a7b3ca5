//! Files and commands of this computer's that the program has used, and that a kit will not have.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use achro_devices::BoardKind;
use achro_support::shown;
use nix::sys::time::TimeValLike;
use nix::time::{ClockId, clock_gettime};

use super::missing::{TOOLS, is_hidden_or_library};
use crate::files::program::{self, is_system_tool};
use crate::files::tree::Tree;
use crate::job::Job;
use crate::trace::thread::Thread;

/// BusyBox's usual commands, which the GEC6818 and the i.MX6Q have in place of a full system.
const COMMANDS: &str = "[ ash awk basename cat chgrp chmod chown clear cmp cp cut date dd df diff dirname dmesg du echo \
    egrep env expr false fgrep find free grep gunzip gzip head hexdump hostname hwclock id ifconfig insmod ip kill ln ls \
    lsmod md5sum mkdir mkfifo mknod mktemp modprobe more mount mv nc nice nohup od pidof ping pkill poweroff printf ps \
    pwd readlink reboot reset rm rmdir rmmod route sed seq setsid sh sleep sort stat stty sync tail tar tee telnet test \
    tftp timeout top touch tr true umount uname uniq unzip uptime usleep vi wc wget which whoami xargs yes";
const SHELLS: [&str; 4] = ["sh", "dash", "bash", "busybox"];
/// What a C library, or qemu, reads by itself. A kit has its own.
const USUAL_FILES: &str = "/achro/ /dev/ /etc/ld.so /etc/localtime /etc/nsswitch /etc/passwd /etc/group /etc/host /etc/resolv \
    /etc/gai /etc/services /etc/protocols /etc/gnutls /etc/alsa /etc/fonts /etc/locale /lib /proc/ /run/ /sys/ /usr/arm- \
    /usr/lib /usr/share/alsa /usr/share/locale /usr/share/zoneinfo /usr/share/terminfo";
/// A program for this computer also has this computer's libraries, which read many more.
const SYSTEM_FILES: &str = "/etc/ /usr/ /var/";
const MOST_NAMED: usize = 3;

pub struct Foreign {
    /// False if the run starts a shell or another tool, which is no program for a kit.
    is_watched: bool,
    has_busybox: bool,
    /// The user has named these, and the program has not.
    given: Vec<PathBuf>,
    start: i64,
    named: Vec<PathBuf>,
}

impl Foreign {
    /// `program` is the run's first.
    pub fn new(job: &Job, kit: BoardKind, program: &Path) -> Self {
        let words = job.command.iter().chain(job.environment.iter().map(|(_, value)| value)).map(PathBuf::from);
        Self {
            is_watched: !is_system_tool(program),
            has_busybox: kit != BoardKind::AchroEm,
            given: words.filter(|word| word.is_absolute()).collect(),
            // Files get their times from this clock.
            start: clock_gettime(ClockId::CLOCK_REALTIME_COARSE).map_or(0, |now| now.num_nanoseconds()),
            named: Vec::new(),
        }
    }

    /// For a full path that the program reads, and that is not among the kit's files.
    pub fn note_file(&mut self, tree: &Tree, thread: &Thread, path: &Path) -> Option<String> {
        let text = path.to_string_lossy();
        let is_in = |prefixes: &str| prefixes.split(' ').any(|prefix| text.starts_with(prefix));
        let is_usual = is_in(USUAL_FILES) || (is_in(SYSTEM_FILES) && !thread.is_emulated);
        if is_usual || !self.is_new(path) || is_hidden_or_library(path) {
            return None;
        }
        let file = tree.mounts.metadata(path, true).ok().filter(fs::Metadata::is_file)?;
        // The program has made a newer one itself.
        let age = self.start - (file.ctime() * 1_000_000_000 + file.ctime_nsec());
        // qemu reads the programs that it runs.
        (age > 0 && !program::is_elf(&tree.mounts.pin(path).ok()?)).then(|| {
            self.named.push(path.into());
            let remedy = "Put it in the project, and open it by a relative path.";
            format!(
                "warning: the program reads {}, a file of this computer that a kit will not have. {remedy}",
                shown(path)
            )
        })
    }

    /// For a program that is there, and that the thread is about to become.
    pub fn note_command(&mut self, thread: &Thread, path: &Path) -> Option<String> {
        let name = path.file_name()?;
        let is_on_kit = COMMANDS.split(' ').chain(TOOLS.map(|(tool, _)| tool)).any(|known| name == known);
        if !self.has_busybox || is_on_kit || !self.is_new(path) || !is_system_tool(path) {
            return None;
        }
        // What a player starts is its own matter.
        let parent = fs::read_link(thread.proc("exe")).ok()?;
        let is_shell = SHELLS.iter().any(|shell| parent.ends_with(shell));
        (is_shell || thread.is_emulated || !is_system_tool(&parent)).then(|| {
            self.named.push(path.into());
            let remedy = "A kit has BusyBox's commands and the players.";
            format!(
                "warning: the program runs {}, a command of this computer that a kit will not have. {remedy}",
                shown(name.as_ref())
            )
        })
    }

    fn is_new(&self, path: &Path) -> bool {
        self.is_watched
            && self.named.len() < MOST_NAMED
            && !self.named.iter().chain(&self.given).any(|known| path.starts_with(known))
    }
}
