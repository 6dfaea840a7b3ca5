//! Plays by row and column, with a finger or with the switches.

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Finished, Run, achro};

pub const LAYOUT: &str = "*.*..\n.....\n.....\n.....\n..*.*\n";
/// That layout once its middle is open. 0,1 and 4,3 are left to win.
pub const OPENED: &str = "###10 12110 00000 01121 01###";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    /// The `scores` or `saves` of its folder `data`.
    pub fn list(&self, what: &str) -> Value {
        let output = achro(&[what, "--json", "--data-dir", &self.path("data")]).output().unwrap();
        serde_json::from_str(&Finished::from(output).ok()).unwrap()
    }
}

pub struct Player {
    pub run: Run,
    folder: Folder,
}

/// An 800x480 screenshot, or a part of one.
#[derive(PartialEq)]
pub struct Shot(pub Vec<[u8; 3]>);

impl Player {
    pub fn new(kit: &str, arguments: &[&str]) -> Self {
        Self { run: Run::start(kit, &[&["mines"], arguments].concat()), folder: Folder::new() }
    }

    pub fn on_layout(kit: &str, arguments: &[&str]) -> Self {
        Self::on(kit, LAYOUT, arguments)
    }

    pub fn on(kit: &str, layout: &str, arguments: &[&str]) -> Self {
        let folder = Folder::new();
        let run = Run::start(kit, &[&["mines", "--layout", &folder.write("layout", layout)], arguments].concat());
        Self { run, folder }
    }

    pub fn on_screen(&mut self) -> bool {
        self.run.state()["grid"].is_object()
    }

    pub fn status(&mut self) -> String {
        self.run.state()["status"].as_str().unwrap().to_owned()
    }

    /// With a space between rows.
    pub fn rows(&mut self) -> String {
        serde_json::from_value::<Vec<String>>(self.run.state()["rows"].take()).unwrap().join(" ")
    }

    /// Columns, rows and mines left.
    pub fn shape(&mut self) -> (usize, usize, i64) {
        let rows = self.rows();
        (rows.find(' ').unwrap(), rows.split(' ').count(), self.run.state()["mines_left"].as_i64().unwrap())
    }

    pub fn grid(&mut self) -> [i64; 3] {
        let state = self.run.state();
        ["x", "y", "cell"].map(|key| state["grid"][key].as_i64().unwrap())
    }

    /// A cell's middle, as a script writes it.
    pub fn middle(&mut self, row: i64, column: i64) -> String {
        let [x, y, cell] = self.grid();
        format!("{} {}", x + column * cell + cell / 2, y + row * cell + cell / 2)
    }

    pub fn walk_to(&mut self, row: i64, column: i64) -> &mut Run {
        let state = self.run.state();
        for (axis, target, back, forth) in [(0, row, 1, 4), (1, column, 3, 5)] {
            let steps = target - state["cursor"][axis].as_i64().unwrap();
            for _ in 0..steps.abs() {
                self.run.send(&format!("press {}", if steps < 0 { back } else { forth }));
            }
        }
        &mut self.run
    }

    pub fn open(&mut self, row: i64, column: i64) -> &mut Self {
        self.act(row, column, 80, 2)
    }

    pub fn flag(&mut self, row: i64, column: i64) -> &mut Self {
        self.act(row, column, 350, 0)
    }

    fn act(&mut self, row: i64, column: i64, touch_ms: u32, switch: u32) -> &mut Self {
        if self.on_screen() {
            let place = self.middle(row, column);
            self.run.send(&format!("tap {place} {touch_ms}"));
        } else {
            self.walk_to(row, column).send(&format!("press {switch}"));
        }
        self
    }

    /// Picks a button of the side column, or else an item of the pause menu.
    pub fn command(&mut self, label: &str) -> &mut Run {
        match self.run.state()["buttons"].as_array() {
            Some(buttons) if buttons.iter().any(|button| button["label"] == label) => &mut self.run,
            Some(_) => self.run.choose("Menu"),
            None => self.run.send("press 7"),
        }
        .choose(label);
        // This one is asked about.
        if label == "Give up" { self.run.choose(label) } else { &mut self.run }
    }

    pub fn again(&mut self) -> &mut Self {
        if self.on_screen() {
            self.run.choose("Again")
        } else {
            self.run.send("press 2")
        };
        self
    }

    pub fn shot(&mut self) -> Shot {
        let file = self.run.screenshot(self.folder.path("shot.png").as_ref());
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let channels = reader.next_frame(&mut bytes).unwrap().color_type.samples();
        Shot(bytes.chunks(channels).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect())
    }

    /// The pixels of some cells, from one screenshot.
    pub fn cells<const COUNT: usize>(&mut self, cells: [(i64, i64); COUNT]) -> [Shot; COUNT] {
        let ([x, y, side], shot) = (self.grid(), self.shot());
        cells.map(|(row, column)| shot.part(x + column * side, y + row * side, side, side))
    }
}

impl Shot {
    pub fn part(&self, x: i64, y: i64, width: i64, height: i64) -> Self {
        let row = |y: i64| &self.0[(y * 800 + x) as usize..][..width as usize];
        Self((y..y + height).flat_map(row).copied().collect())
    }

    pub fn caption(&self) -> Self {
        self.part(0, 440, 680, 40)
    }

    pub fn is_all(&self, color: [u8; 3]) -> bool {
        self.0.iter().all(|&pixel| pixel == color)
    }
}
