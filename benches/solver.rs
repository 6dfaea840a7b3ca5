//! The minesweeper solver beside ms_toollib, and how often it wins: `cargo bench --bench solver [-- GAMES]`.
//!
//! Times are this thread's CPU time, and the two sides take turns, so a busy machine slows both alike.

#[path = "../tests/solver/oracles.rs"]
mod oracles;

use std::hint::black_box;
use std::process::ExitCode;

use achro::internals::Random;
use achro::internals::mines::deal;
use achro::internals::mines::level::Level;
use achro::internals::mines::rules::{Minefield, Status};
use achro::internals::mines::solver::{self, Effort};
use nix::time::ClockId;
use oracles::FIRST;

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let now = || std::time::Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().unwrap());
    let start = now();
    black_box(work());
    (now() - start).as_secs_f64() * 1000.0
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn row(measure: &str, result: String, holds: bool) -> bool {
    println!("{measure:<44} {result:<62} {}", if holds { "ok" } else { "MISSED" });
    holds
}

fn race(measure: &str, ours: f64, theirs: f64) -> bool {
    let result = format!("{ours:.3} ms, ms_toollib {theirs:.3} ms: {:.2} of its time", ours / theirs);
    row(measure, result, ours <= theirs / 2.0)
}

fn agreement(measure: &str, differences: Vec<f64>) -> bool {
    let largest = differences.iter().copied().fold(0.0, f64::max);
    row(measure, format!("largest difference {largest:.1e} in {} positions", differences.len()), largest <= 1e-9)
}

fn against_brute_force() -> bool {
    let difference = |field: Minefield| {
        let risks = oracles::brute_force(field.size(), field.mines(), &oracles::numbers(&field)).unwrap();
        oracles::largest_difference(&oracles::ours(&field), &risks)
    };
    let positions = (0..3000).flat_map(|seed| oracles::positions(oracles::small_spec(seed), seed));
    agreement("Probabilities against brute force", positions.map(difference).collect())
}

fn against_toollib() -> bool {
    let (mut differences, mut ours, mut theirs) = (Vec::new(), Vec::new(), Vec::new());
    for field in (0..200).flat_map(|seed| oracles::positions(Level::Expert.spec(), seed)) {
        let Some(risks) = oracles::toollib(&field) else { continue };
        differences.push(oracles::largest_difference(&oracles::ours(&field), &risks));
        // Mid-game: a quarter to three quarters of the 381 safe cells are open.
        if (95..=286).contains(&oracles::numbers(&field).iter().flatten().count()) {
            let (position, mut board) = (field.position(), oracles::toollib_board(&field));
            ours.push(milliseconds(|| solver::probabilities(&position, Effort::Batch)));
            theirs.push(milliseconds(|| {
                ms_toollib::mark_board(&mut board, false).unwrap();
                ms_toollib::cal_probability_enum(&board, 99.0)
            }));
        }
    }
    agreement("Probabilities against ms_toollib", differences)
        & race("All probabilities, mid-game expert, median", median(&mut ours), median(&mut theirs))
        & race("All probabilities, mid-game expert, mean", mean(&ours), mean(&theirs))
}

fn no_guess_deals() -> bool {
    let (mut ours, mut theirs, mut finished) = (Vec::new(), Vec::new(), 0);
    for seed in 0..1000 {
        let mut layout = None;
        ours.push(milliseconds(|| layout = deal::no_guess(Level::Expert.spec(), FIRST, &mut Random::new(seed))));
        theirs.push(milliseconds(|| ms_toollib::laymine_solvable(16, 30, 99, FIRST.row, FIRST.column, 1_000_000)));
        let outcome = layout.map(|layout| oracles::play(Minefield::with_layout(layout), seed, |_| {}));
        finished += usize::from(outcome == Some((Status::Won, 0)));
    }
    race("Dealing a no-guess expert field, median", median(&mut ours), median(&mut theirs))
        & row("No-guess fields finished without a guess", format!("{finished} of 1000"), finished == 1000)
}

fn win_rate(games: u64) -> bool {
    let wins = |&seed: &u64| oracles::play(Minefield::new(Level::Expert.spec(), false), seed, |_| {}).0 == Status::Won;
    let mut won = 0;
    let each = milliseconds(|| won = (0..games).filter(wins).count()) / games as f64;
    let share = won as f64 / games as f64;
    let error = (share * (1.0 - share) / games as f64).sqrt();
    let result = format!("{:.2}% of {games} (standard error {:.2}), {each:.1} ms a game", 100.0 * share, 100.0 * error);
    row("Expert games won, opening at 3,3", result, share >= 0.5)
}

fn main() -> ExitCode {
    // With a number of games, only those are played.
    let holds = match std::env::args().find_map(|argument| argument.parse().ok()) {
        Some(games) => win_rate(games),
        None => against_brute_force() & against_toollib() & no_guess_deals() & win_rate(20_000),
    };
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
