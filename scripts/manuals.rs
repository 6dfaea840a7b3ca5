//! Writes the manual pages and the shell completions under a `share` folder. `scripts/package` runs it.

use std::fs;
use std::io;
use std::path::PathBuf;

use clap_complete::Shell;

const COMPLETIONS: [(Shell, &str, &str); 3] = [
    (Shell::Bash, "bash-completion/completions", "achro"),
    (Shell::Zsh, "zsh/vendor-completions", "_achro"),
    (Shell::Fish, "fish/vendor_completions.d", "achro.fish"),
];

fn main() -> io::Result<()> {
    let share = PathBuf::from(std::env::args_os().nth(1).ok_or(io::Error::other("name the folder to write in"))?);
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    for (shell, place, name) in COMPLETIONS {
        let mut file = fs::File::create(folder(place)?.join(name))?;
        clap_complete::generate(shell, &mut achro::internals::command_line(), "achro", &mut file);
    }
    let whole_manual = "The whole manual is in share/doc/achro/docs, and the program for the kits in share/achro. \
                        With the Debian package, both are under /usr.";
    let command = achro::internals::command_line().after_long_help(whole_manual);
    clap_mangen::generate_to(command, folder("man/man1")?)
}
