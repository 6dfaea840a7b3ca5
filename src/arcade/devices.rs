//! The devices that the arcade plays on. An essential one that fails ends the program; any other is dropped.

use std::time::Duration;

use achro_devices::draw::Point;
use achro_devices::{Board, BoardKind, Buzzer, Device, DotMatrix, ErrorKind, Fnd, Leds, PushSwitches, Screen, TextLcd};
use achro_devices::{Result, Touch, TouchEvent};

use super::beeper::Beeper;
use super::earliest;
use super::game::{DisplayKind, Panel};
use super::machine::Arcade;

/// A write that took this long was not skipped, and was on a slow bus.
const SLOW_WRITE: Duration = Duration::from_millis(3);
const PANEL_OUTPUTS: usize = 4;
/// The vendor's driver logs every byte on the bus, so after this time without input the switches are read less often.
const IDLE: Duration = Duration::from_secs(60);
/// That is 141 bytes a second, and an 80 ms press is still seen.
const IDLE_POLL_PERIOD: Duration = Duration::from_millis(64);

pub fn display_of(board: &Board) -> DisplayKind {
    if board.kind().devices().contains(&Device::Dot) { DisplayKind::Panel } else { DisplayKind::Screen }
}

pub struct Devices {
    panel: Option<PanelDevices>,
    screen: Option<ScreenDevices>,
    /// A panel's screen, until it is touched.
    invitation: Option<ScreenDevices>,
    leds: Option<Box<dyn Leds>>,
    buzzer: Option<Box<dyn Buzzer>>,
    beeper: Beeper,
}

struct ScreenDevices {
    screen: Box<dyn Screen>,
    touch: Option<Box<dyn Touch>>,
}

struct PanelDevices {
    dot: Box<dyn DotMatrix>,
    lcd: Box<dyn TextLcd>,
    switches: Box<dyn PushSwitches>,
    last_poll: Duration,
    is_idle: bool,
    fnd: Option<Box<dyn Fnd>>,
    wanted: Panel,
    /// Outputs take turns, so that on a slow bus a busy matrix cannot starve the LCD.
    next_output: usize,
    unchecked_outputs: usize,
}

impl Devices {
    pub fn open(board: &mut Board, arcade: &Arcade) -> Result<Self> {
        let (mut panel, mut screen, mut invitation) = (None, None, None);
        match arcade.state.display {
            DisplayKind::Panel => {
                panel = Some(PanelDevices::open(board)?);
                if board.kind().devices().contains(&Device::Screen) {
                    let invited = ScreenDevices::invite(board, arcade);
                    invitation = invited.inspect_err(|error| log::info!("no screen to move to: {error}")).ok();
                }
            }
            DisplayKind::Screen => screen = Some(ScreenDevices::open(board)?),
        }
        let (leds, buzzer) = (optional(board.leds()), optional(board.buzzer()));
        Ok(Self { panel, screen, invitation, leds, buzzer, beeper: Beeper::default() })
    }

    pub fn read(&mut self, board: &Board, arcade: &mut Arcade) -> Result<()> {
        if let Some(panel) = self.panel.as_mut().filter(|panel| board.now() >= panel.next_poll()) {
            panel.last_poll = board.now();
            for event in panel.switches.poll()? {
                arcade.switch(event);
            }
        }
        if let Some(ScreenDevices { screen, touch: Some(touch) }) = &mut self.screen {
            for event in touch.poll()? {
                arcade.touch(event);
            }
            screen.set_pointer(touch.pointer());
        }
        Ok(())
    }

    /// Where the inviting screen has been touched, if it has. The arcade must then move to it.
    pub fn take_up_invitation(&mut self) -> Option<Point> {
        let Ok(events) = self.invitation.as_mut()?.touch.as_mut()?.poll() else {
            self.invitation = None;
            return None;
        };
        let at = events.into_iter().find_map(|event| if let TouchEvent::Down(at) = event { Some(at) } else { None })?;
        self.screen = self.invitation.take();
        Some(at)
    }

    pub fn write(&mut self, board: &Board, arcade: &mut Arcade) -> Result<()> {
        if let Some(tune) = arcade.take_tune()
            && self.buzzer.is_some()
        {
            self.beeper.start(tune, board.now());
        }
        let sounding = self.beeper.is_sounding(board.now());
        attempt(&mut self.buzzer, |buzzer| buzzer.set(sounding));

        let changed = arcade.take_changed();
        if let Some(ScreenDevices { screen, touch }) = &mut self.screen {
            let is_new_view = changed && arcade.draw(screen.canvas());
            // With no change, the pointer may still have moved.
            screen.present()?;
            if let Some(touch) = touch
                && is_new_view
            {
                // Touches that were queued during one view must not act on the next.
                touch.discard();
                touch.set_hold_time(arcade.state.preferences.hold_time());
            }
        }
        if let Some(panel) = &mut self.panel {
            panel.is_idle = arcade.time_without_input() >= IDLE;
            // What is overdue goes first. If nothing is, the matrix does.
            let in_time = panel.write(board, &mut self.leds)?;
            if changed {
                (panel.wanted, panel.unchecked_outputs) = (arcade.panel(), PANEL_OUTPUTS);
                if in_time {
                    panel.write(board, &mut self.leds)?;
                }
            }
        } else if changed {
            attempt(&mut self.leds, |leds| leds.show_count(arcade.leds()));
        }
        Ok(())
    }

    pub fn deadline(&self) -> Option<Duration> {
        let touch = self.screen.as_ref().or(self.invitation.as_ref()).and_then(|it| it.touch.as_ref()?.deadline());
        earliest([self.panel.as_ref().map(PanelDevices::next_poll), touch, self.beeper.deadline()])
    }
}

impl ScreenDevices {
    fn open(board: &mut Board) -> Result<Self> {
        let mut screen = board.screen()?;
        screen.claim()?;
        // Whoever names a bare framebuffer can play on it with a keyboard.
        let touch = match board.kind() {
            BoardKind::Framebuffer => optional(board.touch_or_mouse()),
            _ => Some(board.touch_or_mouse()?),
        };
        screen.hide_console();
        Ok(Self { screen, touch })
    }

    fn invite(board: &mut Board, arcade: &Arcade) -> Result<Self> {
        let mut devices = Self::open(board)?;
        arcade.draw_invitation(devices.screen.canvas());
        devices.screen.present().map(|()| devices)
    }
}

impl PanelDevices {
    fn open(board: &mut Board) -> Result<Self> {
        Ok(Self {
            dot: board.dot_matrix()?,
            lcd: board.text_lcd()?,
            switches: board.push_switches()?,
            last_poll: Duration::ZERO,
            is_idle: false,
            fnd: optional(board.fnd()),
            wanted: Panel::default(),
            next_output: 0,
            unchecked_outputs: 0,
        })
    }

    fn next_poll(&self) -> Duration {
        if self.is_idle { self.last_poll + IDLE_POLL_PERIOD } else { self.switches.deadline() }
    }

    /// Stops early, with false, if a poll falls due; the rest follows on the next turn.
    fn write(&mut self, board: &Board, leds: &mut Option<Box<dyn Leds>>) -> Result<bool> {
        while self.unchecked_outputs > 0 {
            let started = board.now();
            match self.next_output {
                0 => self.dot.show(&self.wanted.dot)?,
                1 => self.lcd.show(&self.wanted.lcd)?,
                2 => attempt(&mut self.fnd, |fnd| fnd.show(self.wanted.fnd.min(9999))),
                _ => attempt(leds, |leds| leds.show_count(self.wanted.leds)),
            }
            self.unchecked_outputs -= 1;
            self.next_output = (self.next_output + 1) % PANEL_OUTPUTS;
            if board.now() >= self.next_poll().max(started + SLOW_WRITE) {
                return Ok(false);
            }
        }
        self.next_output = 0;
        Ok(true)
    }
}

/// Many kits lack some drivers, so only a device that is there and does not open gets a warning.
fn optional<T>(opened: Result<T>) -> Option<T> {
    let error = match opened {
        Ok(device) => return Some(device),
        Err(error) => error,
    };
    let absent = matches!(error.kind(), ErrorKind::NotOnBoard | ErrorKind::DriverNotLoaded | ErrorKind::NodeMissing);
    log::log!(if absent { log::Level::Info } else { log::Level::Warn }, "{error} The game goes on without it.");
    None
}

fn attempt<T: ?Sized>(device: &mut Option<Box<T>>, call: impl FnOnce(&mut T) -> Result<()>) {
    if let Some(Err(error)) = device.as_deref_mut().map(call) {
        log::warn!("{error} The game goes on without it.");
        *device = None;
    }
}

#[cfg(all(test, feature = "sim"))]
mod tests {
    use achro_devices::mock::MockKit;

    use super::*;
    use crate::session::{Message, Options, Session};
    use crate::store::Store;

    #[test]
    fn a_text_console_is_hidden_during_play_and_comes_back() {
        let kit = MockKit::framebuffer();
        let (mut session, outbox) = Session::new(kit.backend(), None, 1, &Options::default());
        kit.after(Duration::from_secs(1), move |kit| {
            assert!(kit.console_hidden());
            outbox.send(Message::Quit);
        });
        crate::arcade::run(&mut session, &Default::default(), Store::open(None), None).unwrap();
        assert!(!kit.console_hidden());
    }
}
