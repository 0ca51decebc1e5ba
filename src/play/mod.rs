//! The three games in a terminal, and the loop that runs any of them.

mod canvas;
mod events;
pub mod fifteen;
mod job_control;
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

    fn all_variants() -> Vec<String>;

    /// A new game of the same variant.
    fn afresh(&self, seed: u64) -> Self;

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
pub struct Start {
    /// Whether the variant is the one played last, rather than that of the fresh game.
    pub follows_latest: bool,
    /// The seed of a new game, if the saved one is not wanted.
    pub afresh: Option<u64>,
}

/// Plays until the player quits. `warn` hears again of the warnings that were shown.
pub fn play<S: Screen>(fresh: S, start: Start, warn: impl FnMut(String)) -> Result<()> {
    Terminal::require()?;
    let mut saves = Saves::open();
    let latest = if start.follows_latest { saves.latest_variant::<S>() } else { None };
    let saved =
        latest.and_then(|variant| saves.load(&variant)).or_else(|| saves.load(&fresh.variant()));
    let mut screen = match (saved, start.afresh) {
        (None, _) => fresh,
        (Some(saved), None) => saved,
        (Some(saved), Some(seed)) => saved.afresh(seed),
    };

    let events = Events::listen()?;
    let ending = run(&mut screen, Terminal::new(S::USES_MOUSE), &events, &mut saves);
    saves.store(&screen);
    saves.warnings.into_iter().for_each(warn);
    if let Some(signal) = ending.context("the terminal failed")? {
        job_control::end_by(signal);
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
    if job_control::is_in_background()
        && let Some(signal) = events.await_foreground()
    {
        return Ok(Some(signal));
    }
    terminal.take_over()?;
    screen.advance(Duration::ZERO, events.waker());
    saves.store(screen);
    let mut clock = Instant::now();
    let mut warnings_seen = 0;
    loop {
        if saves.warnings.len() > warnings_seen {
            screen.pause();
        }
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
            if is_visible {
                has_changed |= screen.advance(elapsed, events.waker());
            }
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
                // Being continued out of the blue means that something else stopped the game.
                Event::Suspend { .. } | Event::Continued => {
                    screen.pause();
                    saves.store(screen);
                    terminal.give_back();
                    if let Event::Suspend { whole_job } = event {
                        job_control::stop(whole_job);
                    }
                    if let Some(signal) = events.await_foreground() {
                        return Ok(Some(signal));
                    }
                    terminal.take_over()?;
                    clock = Instant::now();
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
