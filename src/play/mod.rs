//! The three games in a terminal, and the loop that runs any of them.

mod canvas;
mod events;
pub mod fifteen;
mod saves;
pub mod super2048;
mod task;
mod terminal;
pub mod tetris;
mod tiles;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use canvas::{Canvas, Size};
use events::{Event, Events, Key, Waker};
use saves::Saves;
use terminal::Terminal;

/// A game as the player meets it: keys in, picture out.
pub trait Screen: Sized {
    /// What the save file holds beside its version.
    type Save: Serialize + DeserializeOwned;

    /// The start of the names of its save files.
    const NAME: &str;
    /// Whether the best score is the lowest.
    const LESS_IS_BETTER: bool = false;
    const QUITS_ON_ZERO: bool = false;
    const USES_MOUSE: bool = false;

    /// `None` if no game can have led to `save`.
    fn resume(save: Self::Save) -> Option<Self>;

    /// `None` until there is a game.
    fn save(&self) -> Option<Self::Save>;

    /// Games of different sizes or rules are saved and ranked apart, each under its own name.
    fn variant(&self) -> String;

    fn score(&self) -> Option<u64>;

    fn least_size(&self) -> Size;

    fn press(&mut self, key: Key);

    /// Lets time pass, and starts and collects background work. Returns whether the game changed
    /// enough to be saved.
    fn advance(&mut self, elapsed: Duration, waker: &Waker) -> bool;

    /// When to call `advance` if nothing happens before.
    fn next_change(&self) -> Option<Duration>;

    /// The player cannot see the game for a while.
    fn pause(&mut self) {}

    fn draw(&mut self, canvas: &mut Canvas<'_>, best: Option<u64>);
}

/// Which game to start with.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// The saved game of any variant that was played last.
    Latest,
    /// The saved game of the fresh game's variant.
    Saved,
    Fresh,
}

/// Plays until the player quits. `warn` hears again of the warnings that were shown.
pub fn play<S: Screen>(fresh: S, start: Start, warn: impl FnMut(String)) -> Result<()> {
    Terminal::require()?;
    let mut saves = Saves::open();
    let latest = (start == Start::Latest).then(|| saves.latest_variant::<S>()).flatten();
    let saved =
        latest.and_then(|variant| saves.load(&variant)).or_else(|| saves.load(&fresh.variant()));
    let mut screen = saved.filter(|_| start != Start::Fresh).unwrap_or(fresh);

    let events = Events::listen()?;
    let ending = Terminal::enter(S::USES_MOUSE)
        .and_then(|terminal| run(&mut screen, terminal, &events, &mut saves));
    saves.store(&screen);
    saves.warnings.into_iter().for_each(warn);
    if let Some(signal) = ending.context("the terminal failed")? {
        events::end_by(signal);
    }
    Ok(())
}

/// Returns the signal that ended the game, if one did.
fn run<S: Screen>(
    screen: &mut S,
    mut terminal: Terminal,
    events: &Events,
    saves: &mut Saves,
) -> std::io::Result<Option<i32>> {
    let mut clock = Instant::now();
    let mut warnings_seen = 0;
    saves.store(screen);
    loop {
        let is_visible = terminal.draw(|canvas| {
            let is_visible = canvas.require(screen.least_size());
            if is_visible {
                screen.draw(canvas, saves.best());
                canvas.warn(&saves.warnings[warnings_seen..]);
            }
            is_visible
        })?;
        if !is_visible {
            screen.pause();
        }
        let mut has_changed = false;
        // Everything that has piled up is dealt with before one save and one picture.
        for event in events.wait(screen.next_change().filter(|_| is_visible)) {
            let elapsed = std::mem::replace(&mut clock, Instant::now()).elapsed();
            has_changed |= is_visible && screen.advance(elapsed, events.waker());
            match event {
                Event::Key(Key::Char('q')) | Event::Interrupt => return Ok(None),
                Event::Key(Key::Char('0')) if S::QUITS_ON_ZERO => return Ok(None),
                Event::Key(key) if is_visible => {
                    saves.note_score(screen);
                    screen.press(key);
                    screen.advance(Duration::ZERO, events.waker());
                    (has_changed, warnings_seen) = (true, saves.warnings.len());
                }
                Event::Key(_) | Event::Wake => {}
                Event::Suspend => {
                    screen.pause();
                    saves.store(screen);
                    terminal.while_left(events::suspend)?;
                    clock = Instant::now();
                }
                Event::Continued => {
                    screen.pause();
                    terminal.while_left(|| {})?;
                }
                Event::Terminate(signal) => return Ok(Some(signal)),
                Event::Failed(error) => return Err(error),
            }
        }
        if has_changed {
            saves.store(screen);
        }
    }
}
