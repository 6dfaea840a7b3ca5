//! Files that a student has put on the kit, and that this machine lacks: the project's libraries, and fonts.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use achro_support::shown;

use super::program;
use super::view::View;
use crate::run::World;
use crate::trace::registers::ELF_MACHINE;
use crate::trace::thread::Thread;

/// The loader looks in these last.
const LIBRARY_FOLDERS: [&str; 4] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64"];
const FONT_FOLDERS: [&str; 2] = ["/usr/share/fonts", "/usr/local/share/fonts"];
/// The best first. The courses' font library reads only TrueType outlines, which Noto does not have.
const CJK_FONTS: [&str; 7] = [
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "uming.ttc",
    "DroidSansFallbackFull.ttf",
    "DroidSansFallback.ttf",
    "NanumGothic.ttf",
    "NotoSansCJK-Regular.ttc",
];
const MOST_ENTRIES: usize = 4096;
/// A library's own name lies within this much of its start.
const LIBRARY_HEAD: u64 = 1 << 20;

/// Whether the loader would ask for this path when it has found a library nowhere else.
pub fn is_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (name.ends_with(".so") || name.contains(".so."))
        && LIBRARY_FOLDERS.iter().any(|folder| path.parent() == Some(folder.as_ref()))
}

/// What the program gets in place of `path`, which is not there.
pub fn find(world: &World, thread: &Thread, path: &Path) -> Option<PathBuf> {
    let is_font =
        path.extension().is_some_and(|end| ["ttf", "ttc", "otf"].iter().any(|known| end.eq_ignore_ascii_case(known)));
    if is_library(path) {
        library(world, thread, path.file_name()?.to_str()?)
    } else if is_font && path.starts_with(FONT_FOLDERS[0]) {
        font(world, path)
    } else {
        None
    }
}

/// The project's folder and the program's, and those beside them where projects keep such files.
fn folders(world: &World, names: &[&str]) -> Vec<PathBuf> {
    let project = &world.tree.project;
    let own = &*world.tree.locate(&world.program_folder);
    let tops = [Some(own), own.parent().filter(|_| own.ends_with("bin"))].into_iter().flatten();
    // A shell that starts the program is not part of the project.
    let tops = tops.filter(|top| top.starts_with(project) || !["/bin", "/usr/bin"].map(Path::new).contains(&own));
    let mut seen = BTreeSet::new();
    let tops = tops.chain([&**project]).filter(|top| seen.insert(*top));
    tops.flat_map(|top| names.iter().map(|name| top.join(name))).collect()
}

/// A copy from Windows has lost its links, so `libjpeg.so.9` may be there only as `libjpeg.so.9.1.0` or `libjpeg.so`.
fn library(world: &World, thread: &Thread, name: &str) -> Option<PathBuf> {
    let view = &world.tree.view;
    let machine = if program::is_emulated(thread) { libc::EM_ARM } else { ELF_MACHINE };
    let stem = &name[..name.find(".so")? + 3];
    let fits = |file: &PathBuf| {
        let head = head(view, file).unwrap_or_default();
        let own_name = [b"\0", name.as_bytes(), b"\0"].concat();
        head.starts_with(b"\x7fELF")
            && head.get(18..20) == Some(&machine.to_le_bytes())
            && (file.ends_with(name) || head.windows(own_name.len()).any(|bytes| bytes == own_name))
    };
    folders(world, &["", "lib", "libs"]).iter().find_map(|folder| {
        let entries = fs::read_dir(&*view.pin(folder).ok()?).ok()?.take(MOST_ENTRIES).flatten();
        let names = entries
            .map(|entry| entry.file_name())
            .filter(|other| other.as_encoded_bytes().starts_with(stem.as_bytes()));
        [name.into()].into_iter().chain(names).map(|name| folder.join(name)).find(fits)
    })
}

fn head(view: &View, path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (view.pin(path)?, Vec::new());
    // Opening a FIFO would wait for a writer.
    if file.is_file() {
        File::open(&*file)?.take(LIBRARY_HEAD).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn font(world: &World, path: &Path) -> Option<PathBuf> {
    let (view, name) = (&world.tree.view, path.file_name()?);
    let mut bundled = folders(world, &["", "font", "fonts"]).into_iter().map(|folder| folder.join(name));
    let bundled = bundled.find(|file| view.metadata(file, true).is_ok_and(|file| file.is_file()));
    if bundled.is_some() {
        return bundled;
    }
    let Some(installed) = installed_font(name) else {
        world.warn_once(format!(
            "this machine has no {}, and no CJK font to use for it. Install the package fonts-wqy-microhei.",
            shown(path)
        ));
        return None;
    };
    world.warn_once(format!("note: this machine has no {}, so the program gets {}.", shown(path), shown(&installed)));
    if installed.extension() == Some("ttc".as_ref()) && path.extension() != installed.extension() {
        let single = world.tree.scratch.path().join(installed.with_extension("ttf").file_name()?);
        if single.exists() || extract_first_font(&installed, &single).is_ok() {
            return Some(view.inside(&single));
        }
    }
    Some(installed)
}

/// The one of that name in another folder, or else the best CJK font.
fn installed_font(name: &OsStr) -> Option<PathBuf> {
    let (mut left, mut files) = (FONT_FOLDERS.map(PathBuf::from).to_vec(), Vec::new());
    while let Some(folder) = left.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { left.push(entry.path()) } else { files.push(entry.path()) }
        }
    }
    let mut names = [name].into_iter().chain(CJK_FONTS.map(OsStr::new));
    names.find_map(|name| files.iter().find(|file| file.ends_with(name) && file.is_file())).cloned()
}

/// A program that asks for one font may not read a collection. Offsets in a font count from the start of the file, so
/// a copy with the first font's table directory in front is that font.
fn extract_first_font(collection: &Path, single: &Path) -> io::Result<()> {
    let source = File::open(collection)?;
    let (mut offset, mut tables) = ([0; 4], [0; 2]);
    source.read_exact_at(&mut offset, 12)?;
    let offset = u64::from(u32::from_be_bytes(offset));
    source.read_exact_at(&mut tables, offset + 4)?;
    let mut directory = vec![0; 12 + 16 * usize::from(u16::from_be_bytes(tables))];
    source.read_exact_at(&mut directory, offset)?;
    let mut copy = File::create_new(single)?;
    let written = io::copy(&mut &source, &mut copy).and_then(|_| copy.write_all_at(&directory, 0));
    written.inspect_err(|_| _ = fs::remove_file(single))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_font_of_a_collection_becomes_a_file_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let [collection, single] = ["a.ttc", "a.ttf"].map(|name| folder.path().join(name));
        let directory = b"\0\x01\0\0\0\x01\0\0\0\0\0\0glyf\0\0\0\0\0\0\0\x2c\0\0\0\x04";
        fs::write(&collection, [&b"ttcf\0\x01\0\0\0\0\0\x01\0\0\0\x10"[..], directory, b"data"].concat()).unwrap();
        extract_first_font(&collection, &single).unwrap();
        let font = fs::read(single).unwrap();
        assert_eq!((&font[..directory.len()], &font[0x2c..]), (&directory[..], &b"data"[..]));
    }
}
