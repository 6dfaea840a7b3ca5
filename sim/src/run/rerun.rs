//! A program in the browser, which the page can have built and run again.

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use achro_support::{Guard, keyboard};

use super::run;
use crate::job::Job;
use crate::options::Options;
use crate::output::tell;
use crate::web::Site;

/// Runs what `load` gives, and does so afresh each time that a page asks. Gives the result of the last run.
pub fn run_on_request(load: impl Fn() -> Result<(MockKit, Job)>, options: &Options) -> Result<()> {
    let (kit, job) = load()?;
    if options.script.is_some() || !options.is_in_browser(&kit) {
        return run(kit, options, &job);
    }
    // The project file may name another kit later.
    let options = &Options { prefers_browser: true, ..options.clone() };
    // A process can take its signals and its keyboard only once, so they belong to the site and not to a run.
    let site = Site::keep_for_reruns();
    let (for_signals, for_keys) = (site.clone(), site.clone());
    let _guard = Guard::install(kit.backend().clean_up(false), || (), move || for_signals.interrupt())?;
    keyboard::listen(move |key| for_keys.type_key(key));

    if job.build.is_some() {
        site.show_build(&kit, options)?;
    }
    let mut result = run(kit, options, &job);
    loop {
        if let Err(failure) = &result
            && !failure.message.is_empty()
        {
            tell(failure);
        }
        if !site.await_next_run(result.is_err(), options) {
            return result.map_err(|failure| Failure::silent(failure.status));
        }
        result = load().and_then(|(kit, job)| run(kit, options, &job));
    }
}
