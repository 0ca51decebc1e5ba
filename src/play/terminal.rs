//! Takes over the terminal, draws only what changed, and gives it back on every way out.

use std::io::{self, BufWriter, IsTerminal, Stdout};

use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use ratatui::crossterm::{cursor, execute, queue};
use ratatui::layout::Rect;

use super::canvas::Canvas;

pub struct Terminal {
    /// Buffered, so that a picture arrives in one piece.
    backend: CrosstermBackend<BufWriter<Stdout>>,
    shown: Buffer,
    uses_mouse: bool,
    has_colour: bool,
    is_taken: bool,
}

impl Terminal {
    pub fn require() -> anyhow::Result<()> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        anyhow::ensure!(
            io::stdin().is_terminal() && io::stdout().is_terminal(),
            "`play` needs a terminal on stdin and stdout"
        );
        anyhow::ensure!(
            !is_dumb,
            "`play` needs a terminal that can move its cursor, and TERM is `dumb`"
        );
        Ok(())
    }

    pub fn new(uses_mouse: bool) -> Self {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // First, or the message would vanish with the screen. And from any thread, since the
            // others must not draw on.
            restore(uses_mouse);
            report(panic);
            std::process::exit(101);
        }));
        Self {
            backend: CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())),
            shown: Buffer::default(),
            uses_mouse,
            has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            is_taken: false,
        }
    }

    pub fn draw<T>(&mut self, paint: impl FnOnce(&mut Canvas<'_>) -> T) -> io::Result<T> {
        let (width, height) = terminal::size()?;
        let mut picture = Buffer::empty(Rect::new(0, 0, width, height));
        let result = paint(&mut Canvas::new(&mut picture, self.has_colour));
        if picture != self.shown {
            queue!(self.backend, BeginSynchronizedUpdate)?;
            if picture.area != self.shown.area {
                queue!(self.backend, Clear(ClearType::All))?;
                self.shown = Buffer::empty(picture.area);
            }
            self.backend.draw(self.shown.diff(&picture).into_iter())?;
            execute!(self.backend, EndSynchronizedUpdate)?;
        }
        self.shown = picture;
        Ok(result)
    }

    pub fn give_back(&mut self) {
        if std::mem::take(&mut self.is_taken) {
            restore(self.uses_mouse);
        }
    }

    pub fn take_over(&mut self) -> io::Result<()> {
        self.is_taken = true;
        self.shown = Buffer::default();
        terminal::enable_raw_mode()?;
        if self.uses_mouse {
            execute!(self.backend, EnableMouseCapture)?;
        }
        execute!(self.backend, EnterAlternateScreen, cursor::Hide)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.give_back();
    }
}

/// Each step is tried, even if the terminal is gone.
fn restore(uses_mouse: bool) {
    if uses_mouse {
        let _ = execute!(io::stdout(), DisableMouseCapture);
    }
    let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}
