//! Course Makefiles name the compilers that came with the kits. In a build, Debian's stands in for one that is missing.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The prefixes of the kits' tools.
const COURSE_NAMES: [&str; 2] = ["arm-linux", "arm-none-linux-gnueabi"];
/// Soft float comes first, since the libraries that projects bundle are built for it.
const DEBIAN_NAMES: [&str; 2] = ["arm-linux-gnueabi", "arm-linux-gnueabihf"];
/// Each with the options that make it act as the old one did: a variable may be defined in a header.
const TOOLS: [(&str, &str); 6] =
    [("gcc", "-fcommon"), ("g++", ""), ("ar", ""), ("ld", ""), ("ranlib", ""), ("strip", "")];

/// Fills a new folder, which belongs at the end of `PATH`.
pub fn write_stand_ins(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    let installed = DEBIAN_NAMES.iter().find(|name| Path::new(&format!("/usr/bin/{name}-gcc")).exists());
    for (tool, options) in TOOLS {
        let real = format!("/usr/bin/{}-{tool}", installed.unwrap_or(&DEBIAN_NAMES[0]));
        let body = if Path::new(&real).exists() {
            format!("exec {real} {options} \"$@\"")
        } else {
            let package =
                format!("{}-{}", if tool == "g++" { tool } else { "gcc" }, installed.unwrap_or(&DEBIAN_NAMES[0]));
            format!("echo \"achro: ${{0##*/}} is not installed. Install the package {package}.\" >&2\nexit 127")
        };
        for name in COURSE_NAMES {
            let file = folder.join(format!("{name}-{tool}"));
            fs::write(&file, format!("#!/bin/sh\n{body}\n"))?;
            fs::set_permissions(file, Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}
