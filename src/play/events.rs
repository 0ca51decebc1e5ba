//! Keys, signals and finished background work, in one queue that the loop can sleep on.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use ratatui::crossterm::event::{
    self, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};

use crate::super2048::Direction;

pub enum Event {
    Key(Key),
    /// Time has passed, work is done, or the window has changed.
    Wake,
    /// Ctrl-C.
    Interrupt,
    #[cfg_attr(not(unix), allow(dead_code))]
    Suspend,
    #[cfg_attr(not(unix), allow(dead_code))]
    Continued,
    #[cfg_attr(not(unix), allow(dead_code))]
    Terminate(i32),
    Failed(io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// An arrow, or one of WASD and hjkl.
    Arrow(Direction),
    /// In lower case.
    Char(char),
    Enter,
    Backspace,
    Escape,
    Click {
        column: u16,
        row: u16,
    },
    Other,
}

#[derive(Clone)]
pub struct Waker(Sender<Event>);

impl Waker {
    pub fn wake(&self) {
        let _ = self.0.send(Event::Wake);
    }
}

pub struct Events {
    queue: Receiver<Event>,
    waker: Waker,
}

impl Events {
    pub fn listen() -> io::Result<Self> {
        let (sender, queue) = mpsc::channel();
        #[cfg(unix)]
        forward_signals(sender.clone())?;
        let keys = sender.clone();
        thread::Builder::new().spawn(move || {
            let failure = loop {
                match event::read().map(translate) {
                    Ok(event) => drop(event.map(|event| keys.send(event))),
                    Err(error) => break error,
                }
            };
            let _ = keys.send(Event::Failed(failure));
        })?;
        // The game gets one `advance` before anything happens.
        let waker = Waker(sender);
        waker.wake();
        Ok(Self { queue, waker })
    }

    pub fn waker(&self) -> &Waker {
        &self.waker
    }

    /// Sleeps until something happens or `limit` has passed. Gives at least one event.
    pub fn wait(&self, limit: Option<Duration>) -> Vec<Event> {
        let first = self.queue.recv_timeout(limit.unwrap_or(Duration::MAX)).unwrap_or(Event::Wake);
        std::iter::once(first).chain(self.queue.try_iter()).collect()
    }
}

fn translate(event: event::Event) -> Option<Event> {
    let key = match event {
        // Windows reports releases too.
        event::Event::Key(key) if key.kind != KeyEventKind::Release => key,
        event::Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
            return Some(Event::Key(Key::Click { column: mouse.column, row: mouse.row }));
        }
        event::Event::Resize(..) => return Some(Event::Wake),
        _ => return None,
    };
    let code = match key.code {
        KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
        code => code,
    };
    Some(Event::Key(match code {
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => match letter {
            'c' => return Some(Event::Interrupt),
            'h' => Key::Backspace,
            'j' => Key::Enter,
            #[cfg(unix)]
            'z' => {
                // As the terminal would, so that a script that started the game stops too.
                let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
                return None;
            }
            _ => Key::Other,
        },
        KeyCode::Left | KeyCode::Char('a' | 'h') => Key::Arrow(Direction::Left),
        KeyCode::Right | KeyCode::Char('d' | 'l') => Key::Arrow(Direction::Right),
        KeyCode::Up | KeyCode::Char('w' | 'k') => Key::Arrow(Direction::Up),
        KeyCode::Down | KeyCode::Char('s' | 'j') => Key::Arrow(Direction::Down),
        KeyCode::Char(letter) => Key::Char(letter),
        KeyCode::Enter => Key::Enter,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Esc => Key::Escape,
        _ => Key::Other,
    }))
}

/// SIGHUP is taken even if it was ignored: crossterm spins on a terminal that is gone.
#[cfg(unix)]
fn forward_signals(sender: Sender<Event>) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT])?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            let _ = sender.send(match signal {
                SIGTSTP => Event::Suspend,
                SIGCONT => Event::Continued,
                _ => Event::Terminate(signal),
            });
        }
    })?;
    Ok(())
}

/// Stops the process, and returns when it is continued.
pub fn suspend() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP);
}

/// Ends the process as the signal would have.
pub fn end_by(_signal: i32) {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(_signal);
}
