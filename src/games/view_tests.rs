//! A tour of every view in every language: each message is shown, and each fits.
//!
//! With `ACHRO_VIEWS=DIR`, every view is also saved there as a BMP, at three sizes.

use std::collections::BTreeSet;
use std::time::Duration;

use achro_devices::draw::{Canvas, Size};
use achro_devices::{Orientation, TouchEvent};
use serde_json::{Value, json};

use super::{ALL, mines};
use crate::arcade::game::DisplayKind;
use crate::arcade::{Arcade, Config, State};
use crate::language::{Language, Word, probe};
use crate::session::Key;
use crate::store::{Record, SavedGame, Store};
use crate::ui::widgets::MISFITS;

struct Tour {
    arcade: Arcade,
    canvas: Canvas,
    language: Language,
    views: usize,
}

impl Tour {
    fn begin(&mut self, store: Store) -> &mut Self {
        self.arcade = arcade(self.language, store);
        self.wait(0)
    }

    /// Compares the picture, which is painted change by change, with one that is painted afresh.
    fn check(&mut self) -> &mut Self {
        self.wait(0);
        let mut fresh = Canvas::new(self.canvas.size());
        self.arcade.forget_screen();
        self.arcade.draw(&mut fresh);
        self.views += 1;
        let name = format!("{}-{}-{:02}", self.language.code(), fresh.size().width, self.views);
        if let Some(folder) = std::env::var_os("ACHRO_VIEWS") {
            let path = std::path::Path::new(&folder).join(&name).with_extension("bmp");
            std::fs::write(path, self.canvas.to_picture().to_bmp()).unwrap();
        }
        assert!(fresh.to_picture() == self.canvas.to_picture(), "{name}: something is left of an earlier picture");
        self
    }

    /// Checks this view, and again with each of `others` in the place of `shown`. It is for rare messages.
    fn check_with(&mut self, shown: Word, others: &[Word]) -> &mut Self {
        self.check();
        for &other in others.iter().chain([&shown]) {
            probe::REPLACED.set((other != shown).then_some((shown, other)));
            self.arcade.forget_screen();
            if other == shown {
                self.wait(0)
            } else {
                self.check()
            };
        }
        self
    }

    fn wait(&mut self, millis: u64) -> &mut Self {
        self.arcade.advance(Duration::from_millis(millis));
        self.arcade.take_changed();
        self.arcade.draw(&mut self.canvas);
        self
    }

    fn keys(&mut self, keys: &[Key]) -> &mut Self {
        for &key in keys {
            self.arcade.key(key);
            self.arcade.take_changed();
        }
        self.wait(0)
    }

    fn types(&mut self, text: &str) -> &mut Self {
        self.keys(&text.chars().map(Key::Char).collect::<Vec<_>>())
    }

    fn report(&self) -> Value {
        // The report's English words are not on the screen.
        let used = probe::USED.with_borrow(Clone::clone);
        let report = self.arcade.report(Orientation::Upright);
        probe::USED.set(used);
        report
    }

    /// Taps each of these buttons, which are parted by ` > `.
    fn choose(&mut self, labels: &str) -> &mut Self {
        for label in labels.split(" > ") {
            let report = self.report();
            let button = report["buttons"].as_array().unwrap().iter().find(|button| button["label"] == label);
            let button = button.unwrap_or_else(|| panic!("no {label} in {report}"));
            let at = ["x", "y"].map(|axis| button[axis].as_i64().unwrap() as i32).into();
            // This key means nothing, but the tap is then not taken for half of a double tap.
            self.arcade.key(Key::Tab);
            self.arcade.touch(TouchEvent::Down(at));
            self.arcade.touch(TouchEvent::Up(at));
            self.wait(0);
        }
        self
    }

    /// Goes once round the values of a setting.
    fn step_through(&mut self, setting: &str, values: usize) -> &mut Self {
        self.choose(&vec![format!("{setting} +"); values].join(" > "))
    }
}

fn arcade(language: Language, store: Store) -> Arcade {
    let config = Config { games: ALL, language, ..Config::default() };
    Arcade::new(State::new(&config, store, DisplayKind::Screen, 1, None).unwrap())
}

/// Records and saves with the longest texts that there are in practice.
fn full_store() -> Store {
    let mut store = Store::open(None);
    for place in 0..10 {
        store.submit(mines::KIND.name, "intermediate no-guess", Record::Millis(123_400 + 9876 * place));
    }
    store.submit("snake", "7x10 normal", Record::Score(6700));
    store.submit("breakout", "normal panel map 0badcafe", Record::Score(1234));
    store.submit("mines", "4x4/2", Record::Millis(0));
    let field = json!({ "origin": "random", "mines": 2, "lost": false, "rows": ["oooo", "oooo", "oooo", "F.*o"] });
    let state =
        json!({ "field": field, "random": { "s": [1, 2, 3, 4] }, "cursor": [3, 1], "hinted": false, "millis": 61500 });
    let saved =
        |summary: &str, seen| SavedGame { summary: summary.to_owned(), state: state.clone(), seen, unplayed: false };
    let mut seen = saved("layout, mines 1, time 1:01", true);
    seen.state["field"]["rows"][3] = "F.o*".into();
    store.save("mines", "seen", &seen);
    for name in [
        "almost",
        "점심 먹고 뷁",
        "扫雷 午饭",
        "before the long lunch on Monday 1",
        "before the long lunch on Monday 2",
    ] {
        store.save("mines", name, &saved("intermediate no-guess, mines 40, time 10:01", false));
    }
    for number in 0..4 {
        store.save_unfinished("snake", &SavedGame { state: json!(number), ..saved("40x24 turbo", false) }, None);
    }
    store
}

fn launcher_and_lists(tour: &mut Tour) {
    tour.check().choose("Records").check().choose("Back > Saved games").check().choose("Back > Settings").check();
    tour.choose("Sound: on > Flag hold: 300 ms > Flag hold: 450 ms > Flag hold: 600 ms > Flag hold: 800 ms").check();
    tour.choose("Language").check().wait(61_000).check_with(Word::Demo, &[Word::DemoWon]).wait(46_000).check();
    tour.wait(46_000).check_with(Word::Rainbow, &[Word::Breakout]);

    tour.begin(full_store()).check().choose("Records").check().choose("intermediate no-guess").check();
    tour.choose("Back > Back > Saved games")
        .check()
        .choose("More > More > 점심 먹고 뷁")
        .check()
        .choose("Delete")
        .check();
    let notices = [Word::CannotDelete, Word::CannotRead, Word::CannotSave, Word::NotForThisKit];
    tour.choose("Delete").check_with(Word::Deleted, &notices);
    tour.choose("almost > Resume").keys(&[Key::Enter]).check_with(Word::Place, &[Word::NewRecord]);
    tour.choose("Menu > Saved games > seen > Resume").keys(&[Key::Enter]).check();
}

fn snake(tour: &mut Tour) {
    tour.choose("Snake").check().choose("Menu > Level").step_through("Speed", 4).check().choose("Start");
    tour.keys(&[Key::Up]).choose("Menu").check().choose("Save").types("점심 a").check().choose("Save").check();
    tour.choose("Save").types("점심 a").choose("Replace").check().choose("Keep it");
    tour.keys(&[Key::Backspace; 4]).choose("Save").check().types(&"long name ".repeat(11)).check();
    tour.choose("Back > New game").check().choose("Keep playing > Resume").check();
    tour.choose("Menu > Leave > Snake").check();
    tour.arcade.touch(TouchEvent::Unplugged);
    tour.check().choose("Go on with keys").keys(&[Key::Up]).wait(9000);
    tour.check_with(Word::Crash, &[Word::Ouch, Word::Perfect]);
    // The widest field leaves the least room for the message, and 18x18 the narrowest.
    for steps in [2, 2] {
        tour.choose("Menu > Level").step_through("Field", steps).choose("Start");
        let messages = [Word::SnakeGoal, Word::SnakeDemo, Word::SnakeFilled, Word::SnakeHitWall, Word::SnakeHitBody];
        tour.check_with(Word::SnakeStart, &messages);
    }
    tour.keys(&[Key::Up]).choose("Menu > Give up").check().choose("Give up").check();
}

fn minesweeper(tour: &mut Tour) {
    use Word::*;
    tour.choose("Minesweeper").check().choose("Menu > Level > No-guess +").step_through("Level", 2).check();
    tour.choose("No-guess +").step_through("Level", 5).choose("No-guess +").step_through("Level", 4);
    tour.choose("Start > Zoom").check().choose("Dig").check().choose("Hint");
    let hints = [HintWrongFlag, HintByCount, HintByNumber, HintByNumbers, HintRough, NoGuessFailed];
    tour.check_with(HintStart, &hints).keys(&[Key::Enter]).wait(1000).wait(1000).check().choose("Menu").check();
    tour.choose("Give up > Give up").check_with(MinesGaveUp, &[MinesLost, MinesWonHinted, SolverWins, SolverHitMine]);

    tour.choose("Menu > Duel").step_through("Field", 4).check().choose("Start").keys(&[Key::Enter]);
    tour.check_with(PlayerToPick, &[HintGuess, PlayerWins, DuelWon, DuelDrawn])
        .choose("Give up")
        .check()
        .choose("Give up");
    let headline = if tour.report()["winner"] == 1 { [FirstWins, SecondWins] } else { [SecondWins, FirstWins] };
    tour.check_with(headline[0], &[headline[1], Draw]);
    tour.choose("Menu > Duel > Opponent + > Start").check_with(YouToPick, &[SolverToPick]);
    tour.keys(&[Key::Enter]).choose("Menu > Save").check().types("duel").choose("Save > Saved games > duel").check();
}

fn breakout(tour: &mut Tour) {
    tour.choose("Breakout").check_with(Word::TouchToServe, &[Word::MapCleared]);
    tour.check_with(Word::SlideToMove, &[Word::ServeNext]).choose("Menu > Level").step_through("Gravity", 3).check();
    tour.choose("Start").keys(&[Key::Enter]).choose("Menu > Give up > Give up");
    tour.check_with(Word::PointsOnMap, &[Word::NoBricksLeft, Word::OnePoint]);
}

fn take_tour(language: Language) {
    let saves_views = std::env::var_os("ACHRO_VIEWS").is_some();
    for (width, height) in [(480, 272), (800, 480), (1024, 600)].into_iter().take(if saves_views { 3 } else { 1 }) {
        probe::USED.set((language, BTreeSet::new()));
        let canvas = Canvas::new(Size::new(width, height));
        let mut tour = Tour { arcade: arcade(language, Store::open(None)), canvas, language, views: 0 };
        for part in [launcher_and_lists, snake, minesweeper, breakout] {
            part(tour.begin(Store::open(None)));
        }
        tour.arcade.draw_invitation(&mut tour.canvas);
        let used = probe::USED.take().1;
        let unseen: Vec<_> = Word::ALL.iter().filter(|word| !used.contains(word)).collect();
        let misfits = MISFITS.take();
        assert!(
            misfits.is_empty() && unseen.is_empty(),
            "at {width}x{height}, too long: {misfits:?}; not shown: {unseen:?}"
        );
    }
}

#[test]
fn english_fits() {
    take_tour(Language::English);
}

#[test]
fn korean_fits() {
    take_tour(Language::Korean);
}

#[test]
fn chinese_fits() {
    take_tour(Language::Chinese);
}
