//! Paths as lists of steps, and the walk that follows their links.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use nix::errno::Errno;

const MOST_LINKS: usize = 40;

/// Where `path` leads from the folder `here`, without links and dots. `read_link` gives the target of a path that is
/// a link. Without `follow`, it is not asked about the last step.
pub fn walk(
    mut here: PathBuf,
    path: &Path,
    follow: bool,
    mut read_link: impl FnMut(&Path) -> nix::Result<Option<PathBuf>>,
) -> nix::Result<PathBuf> {
    let (mut left, mut links) = (steps(path), 0);
    while let Some(step) = left.pop() {
        if step == ".." {
            here.pop();
            continue;
        }
        here.push(step);
        if here.parent().is_some()
            && (follow || !left.is_empty())
            && let Some(target) = read_link(&here)?
        {
            links += 1;
            if links > MOST_LINKS {
                return Err(Errno::ELOOP);
            }
            here.pop();
            left.extend(steps(&target));
        }
    }
    Ok(here)
}

/// A path's parts, the first one last.
fn steps(path: &Path) -> Vec<OsString> {
    let all = path.components().filter(|step| *step != Component::CurDir);
    all.rev().map(|step| step.as_os_str().to_owned()).collect()
}

/// `Path::starts_with`, for a folder with no doubled or final slash. Each call of a program asks this hundreds of times.
pub fn is_within(path: &Path, folder: impl AsRef<Path>) -> bool {
    let folder = folder.as_ref().as_os_str().as_bytes();
    let rest = path.as_os_str().as_bytes().strip_prefix(folder);
    rest.is_some_and(|rest| folder == b"/" || rest.first().is_none_or(|&byte| byte == b'/'))
}

/// What `path` would be if the folder `from` were `to`. None if it is not in `from`.
pub fn rebase(path: &Path, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Option<PathBuf> {
    let rest = is_within(path, &from).then(|| path.strip_prefix(from).ok())??;
    Some(to.as_ref().components().chain(rest.components()).collect())
}
