//! A progress bar on stderr, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts up to `total` of `unit` ("games"), and clears itself when dropped.
pub fn bar(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix}, {elapsed} {wide_msg}")
        .expect("the template is valid");
    ProgressBar::new(total)
        .with_style(style)
        .with_prefix(unit)
        .with_finish(ProgressFinish::AndClear)
}
