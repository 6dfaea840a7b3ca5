//! Questions to the user, and waiting for the answers.

use std::io::{IsTerminal, Read, stdin};
use std::time::Duration;

use achro_devices::Board;
use crossbeam_channel::{Receiver, TryRecvError};
use serde_json::json;

use crate::cli::card::{self, Phrase};
use crate::failure::{Result, say};
use crate::session::{Key, Message, Options, Session};

const POLL_PERIOD: Duration = Duration::from_millis(20);
/// How long an input may stay silent.
const INPUT_TIMEOUT: Duration = Duration::from_secs(30);
/// How long an output is shown before an answer is taken from a pipe.
const PIPED_ANSWER_DELAY: Duration = Duration::from_secs(2);
/// A `y` this soon after another is from a held key or a double click. Keys begin to repeat within 660 ms.
const REPEAT_TIME: Duration = Duration::from_millis(750);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Skip,
    /// The answers have run out, or an input stayed silent.
    Nothing,
}

pub struct Dialog<'a> {
    session: &'a Session,
    /// Answers from a standard input that is no terminal.
    piped: Option<Receiver<char>>,
    /// A script means each of its keys.
    keys_may_repeat: bool,
    last_yes: Option<Duration>,
    pub has_quit: bool,
}

impl<'a> Dialog<'a> {
    pub fn new(session: &'a Session, options: &Options) -> Self {
        let has_keys = stdin().is_terminal() || options.script.is_some() || options.web.is_some();
        Self {
            session,
            piped: (!has_keys).then(read_answers),
            keys_may_repeat: options.script.is_none(),
            last_yes: None,
            has_quit: false,
        }
    }

    /// Asks, and calls `show` with the milliseconds since then until there is an answer.
    pub fn ask(&mut self, board: &Board, question: &Phrase, show: &mut dyn FnMut(u32) -> Result<()>) -> Result<Answer> {
        // What was typed before the question is no answer to it.
        while self.key(board).is_some() {}
        say(format!("{} [y/n]", question.text))?;
        card::show(|| json!({ "phrase": question.to_json(), "answers": "ynsq" }));
        let start = board.now();
        loop {
            let elapsed = board.now() - start;
            if !self.has_quit {
                show(elapsed.as_millis() as u32)?;
            }
            if let Some(answer) = self.key(board) {
                return Ok(answer);
            }
            if elapsed >= PIPED_ANSWER_DELAY
                && let Some(answer) = self.piped_answer()
            {
                return Ok(answer);
            }
            if self.has_quit {
                return Ok(Answer::Skip);
            }
            board.wait(Some(board.now() + POLL_PERIOD))?;
        }
    }

    /// Asks for an action, and answers yes once it is done. Until then, `poll` lists what is still to be pressed.
    pub fn request(
        &mut self,
        board: &Board,
        action: &Phrase,
        poll: &mut dyn FnMut() -> Result<Option<String>>,
    ) -> Result<Answer> {
        say(format!("{} (n if nothing happens)", action.text))?;
        let end = board.now() + INPUT_TIMEOUT;
        while board.now() < end {
            let Some(awaited) = poll()? else { return Ok(Answer::Yes) };
            card::show(|| {
                let seconds = end.saturating_sub(board.now()).as_millis().div_ceil(1000) as u64;
                json!({ "phrase": action.to_json(), "answers": "nsq", "awaited": awaited, "seconds": seconds })
            });
            match self.key(board) {
                _ if self.has_quit => return Ok(Answer::Skip),
                Some(Answer::Yes) | None => board.wait(Some(board.now() + POLL_PERIOD))?,
                Some(answer) => return Ok(answer),
            }
        }
        Ok(Answer::Nothing)
    }

    /// Lets time pass. False if the user has pressed a key or quit meanwhile.
    pub fn pause(&mut self, board: &Board, time: Duration) -> Result<bool> {
        let end = board.now() + time;
        while board.now() < end {
            if self.key(board).is_some_and(|answer| answer != Answer::Yes) || self.has_quit {
                return Ok(false);
            }
            board.wait(Some(end))?;
        }
        Ok(true)
    }

    fn key(&mut self, board: &Board) -> Option<Answer> {
        loop {
            match self.session.message()? {
                Message::Quit | Message::Key(Key::Escape) => self.has_quit = true,
                Message::Key(Key::Char('y' | 'Y')) if self.is_repeated_yes(board.now()) => {}
                Message::Key(Key::Char(c)) if let Some(answer) = self.meaning(c) => return Some(answer),
                _ => {}
            }
        }
    }

    fn is_repeated_yes(&mut self, now: Duration) -> bool {
        self.last_yes.replace(now).is_some_and(|last| self.keys_may_repeat && now < last + REPEAT_TIME)
    }

    fn piped_answer(&mut self) -> Option<Answer> {
        match self.piped.as_ref()?.try_recv() {
            Ok(c) => self.meaning(c),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Answer::Nothing),
        }
    }

    fn meaning(&mut self, c: char) -> Option<Answer> {
        match c.to_ascii_lowercase() {
            'y' => return Some(Answer::Yes),
            'n' => return Some(Answer::No),
            's' => return Some(Answer::Skip),
            'q' => self.has_quit = true,
            _ => {}
        }
        None
    }
}

/// The first letter of each word on standard input.
fn read_answers() -> Receiver<char> {
    let (sender, answers) = crossbeam_channel::bounded(16);
    std::thread::spawn(move || {
        let mut in_word = false;
        for byte in stdin().lock().bytes().map_while(|byte| byte.ok()).filter(|&byte| byte != 0) {
            let starts_word = byte.is_ascii_alphabetic() && !in_word;
            in_word = byte.is_ascii_alphabetic();
            if starts_word && sender.send(byte.into()).is_err() {
                break;
            }
        }
    });
    answers
}

#[cfg(all(test, feature = "sim"))]
mod tests {
    use achro_devices::mock::MockKit;

    use super::*;

    #[test]
    fn a_held_y_answers_one_question() {
        let kit = MockKit::achro_em();
        let (session, outbox) = Session::new(kit.backend(), Some(kit.kind()), 1, &Options::default());
        let board = session.board().unwrap();
        for ms in [100].into_iter().chain((760..3000).step_by(40)).chain([4000]) {
            let outbox = outbox.clone();
            kit.after(Duration::from_millis(ms), move |_| outbox.send(Message::Key(Key::Char('y'))));
        }
        let mut dialog =
            Dialog { session: &session, piped: None, keys_may_repeat: true, last_yes: None, has_quit: false };
        let answered_at = [(); 2].map(|()| {
            assert!(dialog.ask(&board, &Phrase::default(), &mut |_| Ok(())).unwrap() == Answer::Yes);
            board.now().as_millis()
        });
        assert_eq!(answered_at, [100, 4000]);
    }
}
