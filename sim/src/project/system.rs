//! The system that each kit comes with, and why an ARM program would not start on it.

use std::path::Path;

use achro_devices::BoardKind;
use achro_support::{printable, shown};

use super::binary::Binary;
use super::toolchain::{HARD_FLOAT, SOFT_FLOAT};

const SOFT_LOADER: &str = "/lib/ld-linux.so.3";
const HARD_LOADER: &str = "/lib/ld-linux-armhf.so.3";
/// What every system with glibc has.
pub const STOCK_LIBRARIES: [&str; 13] = [
    "ld-linux.so.3",
    "ld-linux-armhf.so.3",
    "libc.so.6",
    "libcrypt.so.1",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libnsl.so.1",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libstdc++.so.6",
    "libutil.so.1",
];

/// docs/reference/hardware.md has these facts. Where kits differ, they are those of the oldest.
pub struct System {
    pub kind: BoardKind,
    /// Debian's name for its kind of floating point.
    pub toolchain: &'static str,
    /// None if that is unsure.
    linux: Option<[u32; 3]>,
    /// The newest symbol versions of its C and C++ libraries; none if it may have no glibc.
    glibc: Option<([u32; 2], [u32; 3])>,
}

impl System {
    pub fn of(kind: BoardKind) -> Option<Self> {
        let (toolchain, linux, glibc) = match kind {
            BoardKind::Gec6818 => (SOFT_FLOAT, Some([3, 4, 39]), Some(([2, 23], [3, 4, 21]))),
            BoardKind::AchroEm => (HARD_FLOAT, Some([4, 14, 0]), Some(([2, 24], [3, 4, 22]))),
            // Courses run Android on it.
            BoardKind::AchroImx6q => (SOFT_FLOAT, None, None),
            _ => return None,
        };
        Some(Self { kind, toolchain, linux, glibc })
    }

    pub fn has_library(&self, name: &str) -> bool {
        self.glibc.is_some() && STOCK_LIBRARIES.contains(&name)
    }

    /// Why no library can make this file run. The reason follows the file's name.
    pub fn kernel_misfit(&self, binary: &Binary) -> Option<String> {
        let (needed, own) = (binary.oldest_linux.as_ref()?, self.linux?);
        (needed[..] > own[..]).then(|| format!("needs Linux {}, and the kit has {}", dotted(needed), dotted(&own)))
    }

    /// Why this program or library cannot use the kit's own C library. The reason follows the file's name.
    pub fn library_misfit(&self, binary: &Binary) -> Option<String> {
        let Some((glibc, libstdcxx)) = self.glibc else {
            return binary.loader.is_some().then(|| "needs a shared C library, which the kit may not have".into());
        };
        let (own_loader, own_float) =
            if self.toolchain == HARD_FLOAT { (HARD_LOADER, "hard") } else { (SOFT_LOADER, "soft") };
        let too_new = |family, name, own: &[u32]| {
            let needed = binary.newest(family).filter(|needed| needed[..] > *own)?;
            Some(format!("needs {name} {}, and the kit has {}", dotted(&needed), dotted(own)))
        };
        match binary.loader.as_deref().filter(|loader| *loader != own_loader) {
            Some(HARD_LOADER) => Some(format!("needs the hard-float loader, and the kit has {own_float} float")),
            Some(SOFT_LOADER) => Some(format!("needs the soft-float loader, and the kit has {own_float} float")),
            Some(other) => Some(format!("needs the loader {}, which the kit does not have", printable(other))),
            None => too_new("GLIBC", "glibc", &glibc).or_else(|| too_new("GLIBCXX", "GLIBCXX", &libstdcxx)),
        }
    }
}

pub const OLDER_TOOLCHAIN: &str = "Build it with the kit's compiler, or with Debian's gcc-arm-linux-gnueabi.";

/// What to say if `file`, which the user knows as `name`, is an ARM program that would not start on this kit.
pub fn start_warning(kind: BoardKind, file: &Path, name: &Path) -> Option<String> {
    let (system, binary) = (System::of(kind)?, Binary::read(file)?);
    let (reason, remedy) = match system.kernel_misfit(&binary) {
        Some(reason) => (reason, OLDER_TOOLCHAIN),
        None => (system.library_misfit(&binary)?, "Link it with -static, or copy it with `achro pack`."),
    };
    let verb = if system.glibc.is_some() { "would" } else { "may" };
    Some(format!("warning: {} {verb} not start on a real {kind}: it {reason}. {remedy}", shown(name)))
}

fn dotted(version: &[u32]) -> String {
    version.iter().map(u32::to_string).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn misfit(kind: BoardKind, loader: &str, versions: &[&str]) -> Option<String> {
        let versions = versions.iter().map(ToString::to_string).collect();
        System::of(kind).unwrap().library_misfit(&Binary { loader: Some(loader.into()), versions, ..Binary::default() })
    }

    #[test]
    fn versions_are_compared_as_numbers() {
        assert_eq!(misfit(BoardKind::Gec6818, SOFT_LOADER, &["GLIBC_2.4", "GLIBC_2.23", "GLIBC_PRIVATE"]), None);
        let reason = misfit(BoardKind::Gec6818, SOFT_LOADER, &["GLIBC_2.34", "GLIBC_2.4"]);
        assert_eq!(reason.unwrap(), "needs glibc 2.34, and the kit has 2.23");
        let reason = misfit(BoardKind::Gec6818, SOFT_LOADER, &["GLIBC_2.4", "GLIBCXX_3.4.26"]);
        assert_eq!(reason.unwrap(), "needs GLIBCXX 3.4.26, and the kit has 3.4.21");
    }

    #[test]
    fn each_kit_has_one_loader() {
        assert_eq!(misfit(BoardKind::AchroEm, HARD_LOADER, &[]), None);
        assert!(misfit(BoardKind::AchroEm, SOFT_LOADER, &[]).unwrap().contains("has hard float"));
        assert!(misfit(BoardKind::Gec6818, HARD_LOADER, &[]).unwrap().contains("has soft float"));
        assert!(misfit(BoardKind::Gec6818, "/lib/ld-musl-arm.so.1", &[]).unwrap().contains("ld-musl-arm"));
    }

    #[test]
    fn a_newer_kernel_is_refused_only_where_the_kits_is_known() {
        let binary = Binary { oldest_linux: Some(vec![4, 4, 0]), ..Binary::default() };
        let misfit = |kind| System::of(kind).unwrap().kernel_misfit(&binary);
        assert_eq!(misfit(BoardKind::Gec6818).unwrap(), "needs Linux 4.4.0, and the kit has 3.4.39");
        assert_eq!([misfit(BoardKind::AchroEm), misfit(BoardKind::AchroImx6q)], [None, None]);
    }
}
