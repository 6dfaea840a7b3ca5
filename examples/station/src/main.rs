//! A weather station for the GEC6818, with a GY-39 on ttySAC1. Above 30 °C an alarm sounds until its button is tapped.

use std::time::Duration;

use achro_devices::draw::{Canvas, Color, Font, Point, Rectangle, RgbColor, Size};
use achro_devices::{Board, ErrorKind, Gy39, Result, Sound, TouchEvent, Weather};

const TOO_HOT: f64 = 30.0;
const BUTTON: Rectangle = Rectangle::new(Point::new(520, 330), Size::new(240, 110));
const BACKGROUND: Color = Color::new(16, 32, 56);
const ALARM: Color = Color::new(200, 40, 40);
const CALM: Color = Color::new(70, 84, 104);
/// The first that exists is used. A `font.ttf` in the project goes to the kit with `achro pack`.
const FONTS: [&str; 3] =
    ["font.ttf", "/usr/share/fonts/DroidSansFallback.ttf", "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"];

#[cfg(feature = "sim")]
fn main() -> Result<()> {
    use achro_devices::mock::{MockKit, Module};
    achro_sim::run(MockKit::gec6818().attach("ttySAC1", Module::Gy39), run)
}

#[cfg(not(feature = "sim"))]
fn main() -> Result<()> {
    run(&mut Board::open()?)
}

/// All that the screen shows.
#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    /// None while the sensor does not answer.
    weather: Option<Weather>,
    is_hot: bool,
    is_muted: bool,
}

impl State {
    fn is_ringing(self) -> bool {
        self.is_hot && !self.is_muted
    }
}

fn run(board: &mut Board) -> Result<()> {
    let mut sensor = Gy39::new(board.serial_port("ttySAC1", 9600)?);
    let (mut screen, mut touch, mut speaker) = (board.screen()?, board.touch()?, board.speaker()?);
    let font = FONTS.iter().find_map(|path| Font::load(path).ok());
    let (mut state, mut shown, mut next_beep) = (State::default(), None, Duration::ZERO);
    loop {
        match sensor.poll() {
            Ok(Some(weather)) => (state.weather, state.is_hot) = (Some(weather), weather.temperature > TOO_HOT),
            Ok(None) => {}
            Err(error) if error.kind() == ErrorKind::NoAnswer => state.weather = None,
            Err(error) => return Err(error),
        }
        let is_tapped = touch.poll()?.iter().any(|event| matches!(event, TouchEvent::Tap(at) if BUTTON.contains(*at)));
        // The next heat rings again.
        state.is_muted = state.is_hot && (state.is_muted || is_tapped);

        if state.is_ringing() && board.now() >= next_beep {
            speaker.play(Sound::tone(880, Duration::from_millis(500)))?;
            next_beep = board.now() + Duration::from_secs(1);
        }
        if shown.replace(state) != Some(state) {
            draw(screen.canvas(), font.as_ref(), state);
            screen.present()?;
        }
        let beep = state.is_ringing().then_some(next_beep);
        board.wait([Some(sensor.deadline()), touch.deadline(), beep].into_iter().flatten().min())?;
    }
}

fn draw(canvas: &mut Canvas, font: Option<&Font>, state: State) {
    canvas.fill_all(BACKGROUND);
    canvas.fill(BUTTON, if state.is_ringing() { ALARM } else { CALM });
    let mut label = |[chinese, english]: [&str; 2], x, y| match font {
        Some(font) => canvas.text_in(font, chinese, Point::new(x, y), 36, Color::WHITE),
        None => canvas.text(english, Point::new(x, y), 36, Color::WHITE),
    };
    label(["静音", "Mute"], 590, 367);
    let Some(weather) = state.weather else { return label(["请检查传感器", "Check the sensor"], 40, 50) };
    let rows = [
        (["温度", "Temp."], format!("{:.1} °C", weather.temperature)),
        (["湿度", "Humidity"], format!("{:.0} %", weather.humidity)),
        (["气压", "Pressure"], format!("{:.0} hPa", weather.pressure / 100.0)),
        (["光照", "Light"], format!("{:.0} lx", weather.lux)),
    ];
    for (y, (name, value)) in (50..).step_by(70).zip(rows) {
        label(name, 40, y);
        label([&value, &value], 320, y);
    }
}

#[cfg(test)]
mod tests {
    use achro_devices::mock::{MockKit, Module};

    use super::*;

    #[test]
    fn heat_rings_until_the_button_is_tapped() {
        let kit = MockKit::gec6818().attach("ttySAC1", Module::Gy39);
        let mut station = kit.start(run);
        station.wait(Duration::from_secs(60));
        assert!(kit.sounds().is_empty());

        kit.set("temperature", 31.5);
        station.wait(Duration::from_millis(2900));
        station.tap(640, 380);
        station.wait(Duration::from_secs(60));
        assert_eq!(kit.sounds().iter().map(|sound| sound.hertz).collect::<Vec<_>>(), [880; 3]);
    }

    #[test]
    fn it_shows_a_loose_wire_and_recovers() {
        let kit = MockKit::gec6818().attach("ttySAC1", Module::Gy39);
        let mut station = kit.start(run);
        station.wait(Duration::from_secs(1));
        let working = kit.screen();
        kit.unplug(Module::Gy39);
        station.wait(Duration::from_secs(2));
        assert_ne!(kit.screen(), working);
        kit.plug_in(Module::Gy39);
        station.wait(Duration::from_secs(2));
        assert_eq!(kit.screen(), working);
    }
}
