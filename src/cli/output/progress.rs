//! A spinner on the terminal, for work that turns out to be long.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use puz_render::printable;

use crate::app::Control;

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(120);

pub struct Progress {
    bar: ProgressBar,
    /// Dropping the sender ends the thread.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// Shows the progress as so many of `unit`, or only the time if that is empty.
    pub fn start(control: &Control, unit: &'static str) -> Progress {
        let bar = ProgressBar::hidden();
        let (sender, receiver) = mpsc::channel();
        let (shown, control, before) = (bar.clone(), control.clone(), control.progress());
        let tick = move || {
            let goes_on = |wait| receiver.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on(DELAY) {
                return;
            }
            if let Ok(style) = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}") {
                shown.set_style(style.tick_chars("-\\|/ "));
            }
            shown.set_draw_target(ProgressDrawTarget::stderr());
            while goes_on(TICK) {
                let mut message = match control.progress() - before {
                    done if done == 0 || unit.is_empty() => "searching".into(),
                    done => format!("{} {unit}", HumanCount(done)),
                };
                if let Some(sentence) = control.costliest_rule() {
                    message += &format!(", mostly on \"{}\"", printable(&sentence));
                }
                shown.set_message(message);
                shown.tick();
            }
        };
        Progress {
            bar,
            ticker: thread::Builder::new().spawn(tick).ok().map(|ticker| (sender, ticker)),
        }
    }

    /// Takes the spinner, if there is one, off the screen while something else is printed.
    pub fn aside<T>(progress: Option<&Progress>, print: impl FnOnce() -> T) -> T {
        match progress {
            Some(progress) => progress.bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, ticker)) = self.ticker.take() {
            drop(sender);
            let _ = ticker.join();
        }
        self.bar.finish_and_clear();
    }
}
