//! `achro io watch`: one line for each input event.

use std::time::Duration;

use achro_devices::{
    Board, Device, DipSwitches, Direction, KeyEvent, Keys, PushSwitches, SwitchEvent, Touch, TouchEvent,
};

use crate::failure::{Result, say, tell};
use crate::session::Session;

/// Nobody flips a DIP switch faster, and each read costs a line in the kernel's log.
const DIP_PERIOD: Duration = Duration::from_millis(100);

/// Any one of the kit's inputs is enough.
pub fn watch(session: &Session, board: &mut Board) -> Result<()> {
    let mut errors = Vec::new();
    let mut switches = open(board, Device::Switches, Board::push_switches, &mut errors);
    let mut dip = open(board, Device::Dip, Board::dip_switches, &mut errors);
    let mut touch = open(board, Device::Touch, Board::touch_or_mouse, &mut errors);
    let mut keys = open(board, Device::Keys, Board::keys, &mut errors);
    if switches.is_none() && keys.is_none() && dip.is_none() && touch.is_none() && !errors.is_empty() {
        return Err(errors.swap_remove(0).into());
    }
    errors.iter().for_each(tell);

    let (mut last_byte, mut dip_due) = (None, Duration::ZERO);
    while !session.is_told_to_quit() {
        if let Some(switches) = &mut switches {
            print_switches(&mut **switches)?;
        }
        if let Some(keys) = &mut keys {
            print_keys(&mut **keys)?;
        }
        if let Some(dip) = &mut dip
            && board.now() >= dip_due
        {
            dip_due = board.now() + DIP_PERIOD;
            print_dip(&mut **dip, &mut last_byte)?;
        }
        if let Some(touch) = &mut touch {
            touch.poll()?.into_iter().filter_map(describe).try_for_each(|event| say(format!("touch {event}")))?;
        }
        let poll_due = switches.as_ref().map(PushSwitches::deadline).or(dip.is_some().then_some(dip_due));
        board.wait(
            [poll_due, keys.as_ref().and_then(Keys::deadline), touch.as_ref().and_then(Touch::deadline)]
                .into_iter()
                .flatten()
                .min(),
        )?;
    }
    Ok(())
}

fn open<T>(
    board: &mut Board,
    device: Device,
    open: fn(&mut Board) -> achro_devices::Result<T>,
    errors: &mut Vec<achro_devices::Error>,
) -> Option<T> {
    if !board.kind().devices().contains(&device) {
        return None;
    }
    open(board).map_err(|error| errors.push(error)).ok()
}

fn print_switches(switches: &mut dyn PushSwitches) -> Result<()> {
    for event in switches.poll()? {
        match event {
            SwitchEvent::Pressed(switch) => say(format!("switch {switch} pressed"))?,
            SwitchEvent::Released(switch) => say(format!("switch {switch} released"))?,
            _ => {}
        }
    }
    Ok(())
}

fn print_keys(keys: &mut dyn Keys) -> Result<()> {
    keys.poll()?.into_iter().try_for_each(|event| match event {
        KeyEvent::Pressed(key) => say(format!("key {key} pressed")),
        KeyEvent::Released(key) => say(format!("key {key} released")),
        _ => Ok(()),
    })
}

fn print_dip(dip: &mut dyn DipSwitches, last_byte: &mut Option<u8>) -> Result<()> {
    let byte = dip.read()?;
    if last_byte.replace(byte) == Some(byte) { Ok(()) } else { say(format!("dip {byte:#04x}")) }
}

fn describe(event: TouchEvent) -> Option<String> {
    let (name, place) = match event {
        TouchEvent::Down(at) => ("down", Some(at)),
        TouchEvent::Move(at) => ("move", Some(at)),
        TouchEvent::Up(at) => ("up", Some(at)),
        TouchEvent::Tap(at) => ("tap", Some(at)),
        TouchEvent::Hold(at) => ("hold", Some(at)),
        TouchEvent::RightClick(at) => ("right-click", Some(at)),
        TouchEvent::Swipe(Direction::Up) => ("swipe up", None),
        TouchEvent::Swipe(Direction::Down) => ("swipe down", None),
        TouchEvent::Swipe(Direction::Left) => ("swipe left", None),
        TouchEvent::Swipe(Direction::Right) => ("swipe right", None),
        TouchEvent::Cancel => ("cancel", None),
        TouchEvent::Unplugged => ("unplugged", None),
        TouchEvent::Plugged => ("plugged", None),
        // A drag would repeat its move.
        _ => return None,
    };
    Some(place.map_or_else(|| name.to_owned(), |at| format!("{name} {} {}", at.x, at.y)))
}
