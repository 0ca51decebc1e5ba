//! Tidying up when the user ends the program.

use std::io;

/// Runs `tidy` on Ctrl-C or SIGTERM, then lets the signal end the process as usual.
#[cfg(unix)]
pub fn on_termination(tidy: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            tidy();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn on_termination(_tidy: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Ok(())
}
