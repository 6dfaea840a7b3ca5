//! The kit's files in place of the host's: where a path of the program's really leads.

use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Once;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Node;
use achro_support::failure::Result;

use super::root::Root;
use super::sandbox;
use super::scratch::{Scratch, cannot_write};
use super::view::{MOST_LINKS, View, rebase, steps};
use crate::job::Job;

const STAND_INS: &str = "kit";
const TEXT_FILES: [&str; 3] = ["/proc/cpuinfo", "/proc/devices", "/proc/modules"];
/// The host's own are hidden, whether or not the kit has them.
const KIT_FOLDERS: [&str; 5] =
    ["/dev/input", "/sys/class/graphics", "/sys/class/input", "/sys/class/leds", "/sys/kernel/gec_ctrl"];

/// `--path`.
struct Mapping {
    board: PathBuf,
    host: PathBuf,
    /// Whether `board` is only this machine's name for what the sandbox has elsewhere.
    is_alias: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Place {
    /// The path means what it says.
    Host,
    Moved(PathBuf),
    Node(Node),
    /// A file that the kit does not have, whatever the host has.
    Missing(PathBuf),
}

/// Its paths are the program's, and so are the sandbox's if there is one. achro reaches them through `view`.
pub struct Tree {
    kit: MockKit,
    pub view: View,
    pub project: PathBuf,
    /// A folder with the kit's folders and text files, and an empty file for each node.
    stand_ins: PathBuf,
    host_devices: Once,
    root: Root,
    nodes: Vec<String>,
    /// The deepest first.
    mappings: Vec<Mapping>,
    /// A sandbox shows the top of it read-only, so achro may write files there.
    pub scratch: Scratch,
}

impl Tree {
    /// A sandbox gets a copy of `built` as the project.
    pub fn new(kit: &MockKit, job: &Job, built: &Path) -> Result<Self> {
        let scratch = Scratch::new()?;
        let [copy, stand_ins, own_root] = ["project", STAND_INS, "root"].map(|name| scratch.path().join(name));
        let mut view = View::default();
        if job.sandbox {
            sandbox::copy_project(job, built, &copy)?;
            sandbox::copy_outside_paths(job, scratch.path())?;
            view = sandbox::prepare(job, &scratch, &copy)?;
        }
        let mapping =
            |board: &PathBuf, host, is_alias| Mapping { board: board.clone(), host: view.inside(host), is_alias };
        let aliases = job.sandbox.then(|| mapping(&job.project, &job.project, true));
        let mut mappings: Vec<_> =
            job.paths.iter().map(|(board, host)| mapping(board, host, false)).chain(aliases).collect();
        mappings.sort_by_key(|mapping| std::cmp::Reverse(mapping.board.components().count()));
        let tree = Self {
            kit: kit.clone(),
            project: view.inside(&job.project),
            stand_ins: view.inside(&stand_ins),
            host_devices: Once::new(),
            root: Root { folder: view.inside(job.root.as_ref().unwrap_or(&own_root)), is_given: job.root.is_some() },
            nodes: kit.nodes().into_iter().map(|node| node.path).collect(),
            mappings,
            view,
            scratch,
        };
        fs::create_dir_all(&own_root).and_then(|()| tree.write_stand_ins(&stand_ins)).map_err(cannot_write)?;
        tree.link_mappings(&own_root);
        // Later, a program in the sandbox could have swapped the folder for a link that leads outside.
        if job.sandbox {
            tree.host_devices.call_once(|| tree.link_host_devices());
        }
        Ok(tree)
    }

    /// With a mapping of `/course/pic`, the program can enter and list `/course` too.
    fn link_mappings(&self, own_root: &Path) {
        for Mapping { board, host, .. } in self.mappings.iter().rev().filter(|mapping| !mapping.is_alias) {
            let Some(parent) = board.parent() else { continue };
            let top: PathBuf = parent.iter().take(2).collect();
            let in_root = |path: &Path| own_root.join(path.strip_prefix("/").unwrap_or(path));
            if self.view.lacks(&top) && self.mappings.iter().all(|other| !parent.starts_with(&other.board)) {
                let _ = fs::create_dir_all(in_root(parent)).and_then(|()| symlink(host, in_root(board)));
            }
        }
    }

    /// Where the program's kernel finds a path that is given from the project's folder.
    pub fn locate(&self, path: &Path) -> PathBuf {
        match self.resolve(&self.project, path, true, false) {
            Place::Moved(file) => file,
            _ => self.project.join(path),
        }
    }

    fn write_stand_ins(&self, folder: &Path) -> io::Result<()> {
        for path in self.nodes.iter().map(String::as_str).chain(TEXT_FILES) {
            let file = folder.join(path.trim_start_matches('/'));
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(file, self.kit.proc_file(path).unwrap_or_default())?;
        }
        Ok(())
    }

    /// Makes a listing of /dev whole. A desktop has hundreds of devices, so this waits until a program opens /dev.
    fn link_host_devices(&self) {
        let folder = self.scratch.path().join(STAND_INS).join("dev");
        let devices: Vec<_> = match self.view.is_sandbox() {
            true => sandbox::DEVICES.iter().map(|name| Path::new("/dev").join(name)).collect(),
            false => fs::read_dir("/dev").into_iter().flatten().flatten().map(|entry| entry.path()).collect(),
        };
        for device in devices.iter().filter(|path| !self.is_kits(path)) {
            let _ = symlink(device, folder.join(device.file_name().unwrap_or_default()));
        }
    }

    pub fn stand_in(&self, path: &Path) -> PathBuf {
        self.stand_ins.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// The kit's name for a folder that stands for one of its own.
    pub fn kit_path(&self, folder: &Path) -> Option<PathBuf> {
        let mapped =
            self.mappings.iter().filter(|mapping| !mapping.is_alias).map(|mapping| (&*mapping.host, &*mapping.board));
        let whole = [&self.stand_ins, &self.root.folder].map(|host| (&**host, Path::new("/")));
        let pairs = whole.into_iter().chain(mapped).filter(|(host, _)| folder.starts_with(host));
        let (host, board) = pairs.max_by_key(|(host, _)| host.components().count())?;
        rebase(folder, host, board)
    }

    /// Where `chdir` goes for a path that has moved. From the machine's own folder, if it has one of that name, both
    /// its files and the root's can be reached.
    pub fn folder_to_enter(&self, moved: PathBuf) -> PathBuf {
        let is_on_machine = |path: &PathBuf| path.parent().is_some() && self.view.is_folder(path);
        self.root.kit_path(&moved).filter(is_on_machine).unwrap_or(moved)
    }

    /// A node's own number, from 1; 0 if the kit has never had it.
    pub fn number_of(&self, path: &str) -> u32 {
        self.nodes.iter().position(|node| node == path).map_or(0, |index| index as u32 + 1)
    }

    /// Where `path` leads from `folder`. With `follow`, a link at its end is followed too.
    pub fn resolve(&self, folder: &Path, path: &Path, follow: bool, opening: bool) -> Place {
        let inside = folder.strip_prefix(&self.stand_ins).ok().filter(|_| path.is_relative());
        let start = inside.map_or_else(|| folder.to_owned(), |inside| Path::new("/").join(inside));
        let wants_folder = [&b"/"[..], b"/."].iter().any(|end| path.as_os_str().as_bytes().ends_with(end));
        let Some((end, is_redirected)) = self.walk(start, path, follow || wants_folder) else { return Place::Host };

        let moved = |path: PathBuf| Place::Moved(if wants_folder { path.join("") } else { path });
        let name = end.to_string_lossy();
        if self.number_of(&name) > 0 && !wants_folder {
            self.kit.node(&name).map_or_else(|| Place::Missing(end.clone()), Place::Node)
        } else if self.is_kits(&end) || (opening && end == Path::new("/dev")) {
            if end == Path::new("/dev") {
                self.host_devices.call_once(|| self.link_host_devices());
            }
            Some(self.stand_in(&end))
                .filter(|file| self.view.metadata(file, false).is_ok())
                .map_or(Place::Missing(end), moved)
        } else if let Some(on_host) = self.mapped(&end) {
            moved(on_host)
        } else if let Some(in_root) = self.root.take(&self.view, &end, opening) {
            moved(in_root)
        } else if is_redirected || inside.is_some() {
            moved(end)
        } else {
            Place::Host
        }
    }

    /// The path without links and dots, and whether it has passed a folder that the host's kernel would not find.
    fn walk(&self, mut here: PathBuf, path: &Path, follow: bool) -> Option<(PathBuf, bool)> {
        let (mut left, mut links, mut is_redirected) = (steps(path), 0, false);
        while let Some(step) = left.pop() {
            if step == ".." {
                here.pop();
                continue;
            }
            here.push(step);
            if self.is_kits(&here) || self.mapped(&here).is_some() {
                is_redirected = true;
            } else if here.parent() == Some(Path::new("/proc")) {
                // Its links mean something else to achro than to the program.
                return None;
            } else if let Some(target) = self.link(&here, &mut is_redirected).filter(|_| follow || !left.is_empty()) {
                links += 1;
                (links <= MOST_LINKS).then_some(())?;
                here.pop();
                left.extend(steps(&target));
            }
        }
        Some((here, is_redirected))
    }

    /// Where `path` leads if it is a link, in the root or else on the machine.
    fn link(&self, path: &Path, is_redirected: &mut bool) -> Option<PathBuf> {
        if self.mappings.iter().any(|mapping| mapping.board.starts_with(path)) {
            return None;
        }
        let in_root = self.root.find(&self.view, path);
        *is_redirected |= in_root.is_some();
        self.view.read_link(in_root.as_deref().unwrap_or(path))
    }

    fn is_kits(&self, path: &Path) -> bool {
        let in_dev = path.strip_prefix("/dev").ok().and_then(|rest| rest.iter().next()?.to_str());
        in_dev.is_some_and(is_board_device)
            || self.nodes.iter().any(|node| Path::new(node) == path)
            || KIT_FOLDERS.iter().chain(&TEXT_FILES).any(|folder| path.starts_with(folder))
    }

    fn mapped(&self, path: &Path) -> Option<PathBuf> {
        self.mappings.iter().find_map(|Mapping { board, host, .. }| {
            // With the host's folder inside the board's, a path that is there already must not move again.
            let has_arrived = path.starts_with(&self.stand_ins) || (host.starts_with(board) && path.starts_with(host));
            rebase(path, board, host).filter(|_| !has_arrived)
        })
    }
}

/// Whether a program for a kit means the kit's hardware by this name in `/dev`.
fn is_board_device(name: &str) -> bool {
    let is_numbered = |stem| name.strip_prefix(stem).is_some_and(|number| number.parse::<u8>().is_ok());
    name.starts_with("fpga_")
        || ["beep", "console", "fb", "gpiomem", "mem"].contains(&name)
        || is_numbered("fb")
        || is_numbered("tty")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tree() -> Tree {
        let paths = [("/kit", "/kit/home"), ("/kit/stick", "/stick")].map(|(board, host)| (board.into(), host.into()));
        Tree::new(&MockKit::gec6818(), &Job { paths: paths.to_vec(), ..Job::default() }, "".as_ref()).unwrap()
    }

    fn place(tree: &Tree, folder: impl AsRef<Path>, path: &str) -> Place {
        tree.resolve(folder.as_ref(), path.as_ref(), true, true)
    }

    #[test]
    fn every_spelling_leads_to_the_node() {
        let (tree, links) = (tree(), tempfile::tempdir().unwrap());
        symlink("/dev/input", links.path().join("in")).unwrap();
        let in_stand_in = tree.stand_in("/dev/input".as_ref());
        for (folder, path) in [
            (Path::new("/tmp"), "//dev/./fb0"),
            (Path::new("/dev"), "fb0"),
            (Path::new("/"), "../dev/input/../fb0"),
            (links.path(), "in/../fb0"),
            (&in_stand_in, "../fb0"),
        ] {
            assert_eq!(place(&tree, folder, path), Place::Node(tree.kit.node("/dev/fb0").unwrap()), "{path}");
        }
        assert_eq!(place(&tree, in_stand_in, "../null"), Place::Moved("/dev/null".into()));
    }

    #[test]
    fn the_hosts_hardware_is_hidden_and_its_other_files_are_not() {
        let tree = tree();
        for path in ["/dev/tty0", "/dev/fb1", "/dev/input/mice", "/dev/mem", "/dev/fpga_dot"] {
            assert_eq!(place(&tree, "/", path), Place::Missing(path.into()));
        }
        for path in ["/dev/tty", "/dev/ttyS0", "/dev/stdout", "/proc/self/exe", "/kitchen/sink"] {
            assert_eq!(place(&tree, "/", path), Place::Host, "{path}");
        }
    }

    #[test]
    fn a_listing_of_dev_has_the_kits_devices_and_the_hosts() {
        let tree = tree();
        let Place::Moved(folder) = place(&tree, "/", "/dev") else { panic!("/dev has not moved") };
        assert!(folder.join("fb0").is_file());
        assert_eq!(fs::read_link(folder.join("null")).unwrap(), Path::new("/dev/null"));
    }

    #[test]
    fn the_deepest_mapping_wins_and_applies_once() {
        assert_eq!(place(&tree(), "/", "/kit/home/a.bmp"), Place::Moved("/kit/home/a.bmp".into()));
        assert_eq!(place(&tree(), "/", "/kit/stick/a.bmp"), Place::Moved("/stick/a.bmp".into()));
        assert_eq!(place(&tree(), "/", "/kit/stick/../a.bmp"), Place::Moved("/kit/home/a.bmp".into()));
    }

    #[test]
    fn no_path_panics_or_names_a_node_that_the_kit_lacks() {
        let tree = tree();
        proptest!(|(path in r"(/|\.|\.\.|dev|input|fb0|event0|proc|kit|(?s:.)){0,12}")| {
            if let Place::Node(node) = place(&tree, "/dev", &path) {
                prop_assert!(tree.nodes.contains(&node.path));
            }
        });
    }
}
