//! The front ends of a mock kit: scripts, the terminal and the browser.
//!
//! A front end runs on a thread of its own, and drives a `Harness`. It moves virtual time in whole milliseconds and acts
//! only between them, so a live run is exactly the script that `--record` writes.

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use crossbeam_channel::{Receiver, Sender};

use crate::harness::{Harness, Subject};
use crate::live::{self, LiveView, UserRequest};
use crate::options::Options;
use crate::script::{Opening, Script};
use crate::terminal::{self, has_terminal};
use crate::timeline::Timeline;
use crate::web;

/// What drives a mock kit.
pub struct FrontEnd {
    pub(crate) source: InputSource,
    timeline: Timeline,
    pub(crate) requests: (Sender<UserRequest>, Receiver<UserRequest>),
}

pub(crate) enum InputSource {
    Script(Box<Script>),
    Live(Box<dyn LiveView>),
}

impl FrontEnd {
    /// Reads and checks all that it needs, before the program starts.
    pub fn open(options: &Options, kit: &MockKit) -> Result<Self> {
        let requests = crossbeam_channel::unbounded();
        let mut script =
            options.script.as_deref().map(|path| Script::open(path, kit, &options.language)).transpose()?;
        if let (Some(script), Some(rules)) = (&mut script, &options.rules) {
            script.judge_by(rules);
        }
        let in_browser = options.is_in_browser(kit);
        if options.is_game && script.is_none() && !in_browser && !has_terminal() {
            let kind = kit.kind();
            return Err(Failure::usage(format!(
                "The mock {kind} needs a terminal to show itself. Or use --web or --script."
            )));
        }
        let timeline = Timeline::new(options)?;
        let source = match script {
            Some(script) => InputSource::Script(Box::new(script)),
            None if in_browser => InputSource::Live(Box::new(web::open(options, kit, &timeline, requests.0.clone())?)),
            None if !options.needs_no_view && has_terminal() => {
                InputSource::Live(Box::new(terminal::open(options, requests.0.clone())))
            }
            None => InputSource::Live(Box::new(live::Unseen)),
        };
        timeline.observe(kit);
        Ok(Self { source, timeline, requests })
    }

    /// Call this before the program starts: it sets the switches as a script's first lines do.
    pub fn preset(&mut self, kit: &MockKit) -> Opening {
        if let InputSource::Script(script) = &mut self.source { script.preset(kit) } else { Opening::default() }
    }

    /// For a signal handler: ends a live run, or a script before its next line.
    pub fn quitter(&self) -> impl Fn() + Send + 'static {
        let requests = self.requests.0.clone();
        move || _ = requests.send(UserRequest::Quit)
    }

    /// Shows on the page why the command has failed. The terminal hears of that only after the page has closed.
    pub fn show_failure(failure: &Failure) {
        web::transcript::show_failure(&failure.message);
    }

    /// Drives the kit until the script or the person is done, and then stops the program.
    pub fn drive(self, kit: MockKit, subject: Box<dyn Subject>) -> Result<()> {
        let mut harness = Harness::new(kit, subject, self.timeline);
        let driven = match self.source {
            InputSource::Script(script) => script.run(&mut harness, &self.requests.1),
            InputSource::Live(mut view) => live::run(&mut harness, &mut *view, &self.requests.1),
        };
        driven.and(harness.stop())
    }
}
