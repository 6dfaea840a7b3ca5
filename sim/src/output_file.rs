//! A file that a user has asked achro to write. It replaces only an earlier output of its kind, and only whole.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write, stderr, stdout};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result};
use achro_support::shown;
use tempfile::{NamedTempFile, TempPath};

/// Every kind but a recording is known by so many of its first bytes.
const HEAD: u64 = 1024;
const LONGEST_RECORDING: u64 = 256 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Csv,
    Html,
    Junit,
    Recording,
    Screenshot,
    Trace,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Csv => "CSV report",
            Self::Html => "HTML report",
            Self::Junit => "JUnit report",
            Self::Recording => "recording",
            Self::Screenshot => "screenshot",
            Self::Trace => "trace",
        }
    }

    fn has_made(self, path: &Path) -> io::Result<bool> {
        let mut bytes = Vec::new();
        File::open(path)?
            .take(if self == Self::Recording { LONGEST_RECORDING } else { HEAD })
            .read_to_end(&mut bytes)?;
        let has = |part: &[u8]| memchr::memmem::find(&bytes, part).is_some();
        Ok(match self {
            Self::Csv => bytes.starts_with("\u{FEFF}name,points,possible,".as_bytes()),
            Self::Html => bytes.starts_with(b"<!") && has(b"<title>achro test"),
            Self::Junit => bytes.starts_with(b"<?xml") && has(b"<testsuites name=\"achro test\""),
            Self::Recording => sealed(&without_second_line(&bytes)) == bytes,
            Self::Screenshot => bytes.starts_with(b"\x89PNG") && has(b"tEXtSoftware\0achro"),
            Self::Trace => bytes.starts_with(b"{\"ms\":") && has(b",\"device\":"),
        })
    }
}

/// A recording with a checksum as its second line, by which an edit shows.
fn sealed(recording: &[u8]) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(recording);
    let seal = format!("# --record may replace this file until you edit it ({:08x})\n", checksum.sum());
    let mut lines: Vec<_> = recording.split_inclusive(|&byte| byte == b'\n').collect();
    lines.insert(lines.len().min(1), seal.as_bytes());
    lines.concat()
}

fn without_second_line(text: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n').enumerate();
    lines.filter(|&(index, _)| index != 1).flat_map(|(_, line)| line).copied().collect()
}

/// Dropped without `finish`, it leaves an earlier output as it was.
pub struct OutputFile {
    path: PathBuf,
    kind: Kind,
    file: File,
    /// The path without links. None for a pipe or a device.
    place: Option<PathBuf>,
    /// Where `file` is, until it takes that place.
    draft: Option<TempPath>,
}

impl OutputFile {
    /// Refuses a path that cannot or must not be written, and changes nothing. Gives the path without links, or none
    /// for a pipe or a device.
    pub fn check(path: &Path, kind: Kind) -> Result<Option<PathBuf>> {
        let old = path.metadata().ok();
        let is_stream = |old: &Metadata| !(old.is_file() || old.is_dir()) || own_stream(old).is_some();
        if path.starts_with("/dev/fd") || old.as_ref().is_some_and(is_stream) {
            return Ok(None);
        }
        let cannot = |error| Failure::usage(cannot_write(path, kind, &error));
        if old.as_ref().is_some_and(|old| old.is_file() && old.len() > 0) && !kind.has_made(path).map_err(cannot)? {
            let kind = if kind == Kind::Recording { "unedited recording" } else { kind.name() };
            return Err(Failure::usage(format!(
                "{} is not an earlier {kind}, so achro will not replace it. Name another file, or delete this one.",
                shown(path)
            )));
        }
        let place = File::options().append(true).create(true).open(path).and_then(|_| path.canonicalize());
        let place = place.map_err(cannot)?;
        if old.is_none() {
            fs::remove_file(&place).map_err(cannot)?;
        }
        draft_for(&place).map_err(cannot)?;
        Ok(Some(place))
    }

    pub fn create(path: &Path, kind: Kind) -> Result<Self> {
        let place = Self::check(path, kind)?;
        let open = || match &place {
            None => match own_stream(&path.metadata()?) {
                Some(stream) => Ok((stream, None)),
                None => Ok((File::options().append(true).open(path)?, None)),
            },
            // Where nothing can be lost, a log can be followed as it grows, and outlives a crash.
            Some(place) if matches!(kind, Kind::Recording | Kind::Trace) && !has_content(place) => {
                Ok((File::create(place)?, None))
            }
            Some(place) => draft_for(place).map(NamedTempFile::into_parts).map(|(file, draft)| (file, Some(draft))),
        };
        let (file, draft) = open().map_err(|error| Failure::usage(cannot_write(path, kind, &error)))?;
        Ok(Self { path: path.into(), kind, file, place, draft })
    }

    /// `written` is how the writes have gone. After an error there, an earlier output stays.
    pub fn finish(mut self, written: io::Result<()>) -> Result<()> {
        let finished = written.and_then(|()| self.take_place());
        finished.map_err(|error| Failure::runtime(cannot_write(&self.path, self.kind, &error)))
    }

    fn take_place(&mut self) -> io::Result<()> {
        let Some(place) = &self.place else { return Ok(()) };
        if self.kind == Kind::Recording {
            let recording = fs::read(self.draft.as_deref().unwrap_or(place))?;
            let (file, draft) = draft_for(place)?.into_parts();
            (self.file, self.draft) = (file, Some(draft));
            self.file.write_all(&sealed(&recording))?;
        }
        let Some(draft) = self.draft.take() else { return Ok(()) };
        if let Ok(old) = place.metadata() {
            // FAT has no permissions to set.
            let _ = self.file.set_permissions(old.permissions());
            // A network disk may tell only now that it is full.
            self.file.sync_all()?;
        }
        draft.persist(place).map_err(|failure| failure.error)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub fn has_content(place: &Path) -> bool {
    place.metadata().is_ok_and(|old| old.len() > 0)
}

/// Standard output or standard error, if that is this file. Opened again, it would be written from its start.
fn own_stream(file: &Metadata) -> Option<File> {
    let streams = [stdout().as_fd().try_clone_to_owned(), stderr().as_fd().try_clone_to_owned()];
    let is_same = |stream: &File| stream.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (file.dev(), file.ino()));
    streams.into_iter().flatten().map(File::from).find(is_same)
}

fn draft_for(place: &Path) -> io::Result<NamedTempFile> {
    let permissions = place.metadata().map_or(Permissions::from_mode(0o666), |old| old.permissions());
    tempfile::Builder::new().prefix(".achro-draft-").permissions(permissions).tempfile_in(place.with_file_name("."))
}

fn cannot_write(path: &Path, kind: Kind, error: &io::Error) -> String {
    let remedy = "Name a file in a folder that has free space, and that you can write to.";
    format!("{}: cannot write the {}: {error}. {remedy}", shown(path), kind.name())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(path: &Path, kind: Kind, text: &str, written: io::Result<()>) -> Result<()> {
        let mut file = OutputFile::create(path, kind)?;
        file.write_all(text.as_bytes()).unwrap();
        file.finish(written)
    }

    #[test]
    fn a_recording_is_replaced_until_it_is_edited() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.script");
        for text in ["# first\nwait 1\n", "# second\n", "# third\nwait 3\n"] {
            write(&path, Kind::Recording, text, Ok(())).unwrap();
            assert_eq!(without_second_line(&fs::read(&path).unwrap()), text.as_bytes());
        }
        let edited = fs::read_to_string(&path).unwrap() + "expect led 01\n";
        fs::write(&path, &edited).unwrap();
        assert!(write(&path, Kind::Recording, "", Ok(())).unwrap_err().message.contains("a.script is not"));
        assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    }

    #[test]
    fn a_failed_write_leaves_the_earlier_output_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let (path, old) = (folder.path().join("marks.csv"), "\u{FEFF}name,points,possible,a\r\nkim,1,1,1\r\n");
        write(&path, Kind::Csv, old, Ok(())).unwrap();
        write(&path, Kind::Csv, "\u{FEFF}name,po", Err(io::ErrorKind::StorageFull.into())).unwrap_err();
        assert_eq!((fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (old.into(), 1));
    }

    #[test]
    fn a_link_and_the_mode_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (link, real) = (folder.path().join("link"), folder.path().join("real"));
        std::os::unix::fs::symlink("real", &link).unwrap();
        write(&link, Kind::Csv, "\u{FEFF}name,points,possible,a", Ok(())).unwrap();
        fs::set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
        write(&link, Kind::Csv, "new", Ok(())).unwrap();
        assert_eq!((link.is_symlink(), real.metadata().unwrap().mode() & 0o777), (true, 0o600));
        assert_eq!(fs::read(&real).unwrap(), b"new");
    }
}
