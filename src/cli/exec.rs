//! `achro exec`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use achro_devices::mock::MockKit;
use achro_sim::drivers::{Attachment, Equipment, Peer};
use achro_sim::project::{self, Project};
use clap::ValueEnum;

use crate::failure::{Failure, Result};
use crate::session::{Options, mock_options};
use crate::text::shown;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: Setup,

    /// Run the program with no network, on a copy of the project, and with none of your other files
    #[arg(long)]
    sandbox: bool,

    /// Have an ARM program wait for gdb-multiarch on this port of 127.0.0.1
    #[arg(long, value_name = "PORT")]
    gdb: Option<u16>,

    /// For `achro test --each`: the folder that `build`, `command`, `root` and `paths` are relative to
    #[arg(long = "in", alias = "folder", hide = true, value_parser = parse_folder)]
    folder: Option<PathBuf>,

    /// For `achro test --sandbox`: though --in is given, the project file is somebody else's
    #[arg(long, hide = true)]
    confine: bool,

    /// For `achro test`: the time limit in seconds, which brings the other limits with it
    #[arg(long, hide = true)]
    limits: Option<u32>,

    /// For `achro test`: a file or folder that the sandbox must not show
    #[arg(long, hide = true)]
    hide: Vec<PathBuf>,

    /// For `achro test`: only build; with --sandbox, into this new folder
    #[arg(long, hide = true)]
    build_only: Option<PathBuf>,

    /// For `achro test`, which builds only once
    #[arg(long, hide = true)]
    no_build: bool,

    /// The program and its arguments [default: the command in achro.toml]
    #[arg(trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

/// The options that `exec` and `test` share.
#[derive(clap::Args)]
pub struct Setup {
    /// The project file [default: ./achro.toml, if no program is given]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// The kit's own files: DIR/project/a.bmp is /project/a.bmp
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    pub root: Option<PathBuf>,

    /// Let a folder of this machine stand for one of the board's, such as /mnt/udisk=pictures
    #[arg(long, value_name = "BOARD_DIR=HOST_DIR", value_parser = parse_path)]
    pub path: Vec<(PathBuf, PathBuf)>,

    /// Put gy39, smoke, rfid, gps or a real port's path on a serial port, such as ttySAC1=gy39
    #[arg(long, value_name = "PORT=WHAT", value_parser = parse_attachment)]
    pub attach: Vec<Attachment>,

    /// A picture for the camera, or a folder of them [default: a moving test card]
    #[arg(long, value_name = "PATH")]
    pub camera: Option<PathBuf>,

    /// Start the program's wall clock here, in UTC, such as "2026-03-02 09:59:58"
    #[arg(long, value_name = "TIME", value_parser = achro_support::parse_time)]
    pub clock: Option<i64>,

    /// Only warn of a call that would corrupt a stock kit's kernel, and give the push switches 13 bytes
    #[arg(long)]
    pub lenient: bool,
}

impl Setup {
    /// An empty project if there is no file.
    pub fn project(&self, has_program: bool) -> Result<Project> {
        let usual = Path::new(project::FILE_NAME);
        match &self.config {
            Some(file) => Project::load(file),
            None if !has_program && usual.exists() => Project::load(usual),
            None => Ok(Project::default()),
        }
    }

    /// A fresh kit. Options win over the project. With `is_confined`, that can name nothing outside its folder.
    pub fn kit(&self, options: &Options, project: &Project, is_confined: bool) -> Result<MockKit> {
        let mut options = options.clone();
        let own_kit = project.kit.and_then(|name| ValueEnum::from_str(name, true).ok());
        // The project's panel and screen are for the project's kit.
        if own_kit.is_none() || options.mock.is_none() || options.mock == own_kit {
            options.touch = options.touch.or(project.touch.and_then(|name| ValueEnum::from_str(name, true).ok()));
            options.screen = options.screen.or(project.screen);
        }
        options.mock = Some(options.mock.or(own_kit).ok_or_else(|| {
            let remedy =
                "Add --mock achro-em or --mock gec6818 before the program, or kit = \"gec6818\" to achro.toml.";
            Failure::usage(format!("exec needs a mock kit. {remedy}"))
        })?);
        let mut kit = mock_options::kit(&options)?.with_every_interface();
        if self.lenient || project.lenient || project.has_rebuilt_switch_driver {
            kit = kit.with_rebuilt_switch_driver();
        }
        project.equip(kit, &self.equipment(project, is_confined)?)
    }

    fn equipment(&self, project: &Project, is_confined: bool) -> Result<Equipment> {
        let mut equipment = Equipment { camera: self.camera.clone(), ..Equipment::default() };
        if let (None, Some(camera)) = (&self.camera, &project.camera) {
            equipment.camera = Some(project.resolve(camera, &project.folder, is_confined)?);
            equipment.camera_boundary = is_confined.then(|| project.folder.clone());
        }
        for (mut attachment, line) in project.attachments.iter().cloned() {
            if self.attach.iter().any(|given| given.port == attachment.port) {
                continue;
            } else if let Peer::Terminal(path) = &mut attachment.peer {
                *path =
                    project.resolve(&project::Written { path: path.clone(), line }, &project.folder, is_confined)?;
            }
            equipment.attachments.push(attachment);
        }
        equipment.attachments.extend(self.attach.iter().cloned());
        Ok(equipment)
    }
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let project = args.setup.project(!args.command.is_empty() || args.folder.is_some())?;
    if args.command.is_empty() && project.command.is_empty() {
        return Err(Failure::usage(match project.file.as_os_str().is_empty() {
            true => "exec needs a program, or an achro.toml here. Name one: achro exec --mock gec6818 -- ./main".into(),
            false => format!("{} names no program. Add one, such as command = [\"./main\"].", shown(&project.file)),
        }));
    }
    start(args, &Options { foreign_words: args.command.len(), ..options.clone() }, &project)
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64"))]
fn start(args: &Args, options: &Options, project: &Project) -> Result<()> {
    use achro_sim::run::{Job, build_only, run_on_request};

    use crate::session::Purpose;

    let setup = &args.setup;
    // With --in, the project file is the instructor's own.
    let is_confined = args.sandbox && (args.folder.is_none() || args.confine);
    let new_kit = || setup.kit(options, project, is_confined);
    let kit = new_kit()?;
    let here = std::env::current_dir()
        .map_err(|error| Failure::usage(format!("The current folder cannot be used: {error}. Change to another.")))?;
    let has_file = !project.file.as_os_str().is_empty();
    let folder = args.folder.as_ref().unwrap_or(if has_file { &project.folder } else { &here });
    let resolve = |written| project.resolve(written, folder, args.sandbox);

    let mut paths = setup.path.clone();
    for (board, host) in project.paths.iter().filter(|(board, _)| setup.path.iter().all(|given| given.0 != *board)) {
        paths.push((board.clone(), resolve(host)?));
    }
    let mut command = args.command.clone();
    match command.first_mut() {
        None => command.extend(project.command.iter().map(OsString::from)),
        // It starts in the project's folder, and was named from this one.
        Some(program) if args.folder.is_none() && *folder != here && program.as_encoded_bytes().contains(&b'/') => {
            *program = here.join(&program).into();
        }
        Some(_) => {}
    }
    let own = project.environment.iter().map(|(name, value)| (name.as_str(), value.clone()));
    let environment: std::collections::BTreeMap<_, _> =
        achro_sim::drivers::environment(&kit).into_iter().chain(own).collect();
    let job = Job {
        command,
        project: folder.clone(),
        build: project.build.clone().filter(|_| !args.no_build),
        paths,
        root: setup.root.clone().map(Ok).or_else(|| project.root.as_ref().map(resolve)).transpose()?,
        environment: environment.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
        clock: setup.clock,
        gdb: args.gdb,
        lenient: setup.lenient || project.lenient,
        sandbox: args.sandbox,
        hidden: args.hide.iter().filter_map(|path| path.canonicalize().ok()).collect(),
        time_limit: args.limits.map(|seconds| std::time::Duration::from_secs(seconds.into())),
    };
    match &args.build_only {
        Some(copy) => build_only(&job, copy),
        None => run_on_request(
            kit,
            new_kit,
            &mock_options::front_end(options, Purpose::Tool, options.seed.unwrap_or(0)),
            &job,
        ),
    }
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64"
)))]
fn start(_: &Args, _: &Options, _: &Project) -> Result<()> {
    Err(Failure::runtime("exec needs Linux on x86-64 or 64-bit ARM. Use a virtual machine, a container or WSL 2."))
}

fn existing(path: &str) -> Result<PathBuf, String> {
    let path = project::expand_home(path.as_ref());
    path.canonicalize().map_err(|error| format!("{}: {error}. Name a folder that exists", shown(&path)))
}

fn parse_folder(text: &str) -> Result<PathBuf, String> {
    Some(existing(text)?).filter(|path| path.is_dir()).ok_or_else(|| "it is a file; name a folder that exists".into())
}

fn parse_path(text: &str) -> Result<(PathBuf, PathBuf), String> {
    let (board, host) = text.split_once('=').ok_or("write it as BOARD_DIR=HOST_DIR, such as /mnt/udisk=pictures")?;
    Ok((project::board_folder(board)?, existing(host)?))
}

fn parse_attachment(text: &str) -> Result<Attachment, String> {
    let (port, peer) = text.split_once('=').ok_or("write it as PORT=WHAT, such as ttySAC1=gy39")?;
    Attachment::parse(port, peer).map_err(|message| message.trim_end_matches('.').into())
}
