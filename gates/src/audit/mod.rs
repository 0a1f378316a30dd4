//! `context-bundle-capture`: the audit hook. It records, and whatever happens it neither blocks
//! nor speaks.

mod bundles;
mod notify;
mod record;
mod scrub;
mod secrets;

use std::ffi::OsString;
use std::process::{self, ExitCode};
use std::{env, panic};

use shared::config::{self, Loaded, Mode};
use shared::event::Kind;
use shared::gate::{Description, Hook};
use shared::json::Object;
use shared::{host, runner};

use bundles::{Bundle, Growth};
pub use record::line as record_line;
pub use secrets::Secrets;

pub static ABOUT: Description = Description {
    name: "context-bundle-capture",
    purpose: "Keeps a private record of each session, with secrets masked, and never blocks",
    hooks: &[
        Hook::SessionStart,
        Hook::Prompt,
        Hook::BeforeAnyTool,
        Hook::AfterAnyTool,
        Hook::Notification,
        Hook::Compaction,
        Hook::SubagentStop,
        Hook::Stop,
    ],
    companions: &[],
};

pub fn main() -> ExitCode {
    let is_known =
        |flag: OsString| ["--help", "-h", "--version", "-V"].iter().any(|known| flag == *known);
    if env::args_os().nth(1).is_none_or(is_known)
        && let Some(answered) = runner::answer_arguments(&ABOUT)
    {
        return answered;
    }
    panic::set_hook(Box::new(|_| process::exit(0)));
    // Past a limit on file size, a write should fail and not kill the process.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    capture();
    ExitCode::SUCCESS
}

/// Each job goes on if another fails, and there is nobody to tell.
fn capture() {
    let payload = runner::read_payload().unwrap_or_else(|fault| fault.to_string());
    let Loaded { config, fault } = config::load_for_user();
    let options = &config.audit;
    if options.mode == Mode::Off || payload.trim().is_empty() {
        return;
    }
    let secrets = Secrets::of_environment();
    let fields = Object::parse(&payload).ok();
    let event = fields.as_ref().and_then(|fields| host::decode(fields).ok());
    if let Some(Kind::Notification(text)) = event.as_ref().map(|event| &event.kind) {
        let _ = notify::start(&options.notify, &secrets.mask(text));
    }
    let session = event.as_ref().map(|event| &event.session);
    let Some(bundle) = Bundle::of(session.map_or("", |session| &session.id)) else { return };
    let line = record::line(event.as_ref(), &payload, &secrets, options.max_text);
    // A full disk is the best reason to sweep.
    let mut is_sweep_due = !matches!(bundle.append(&line), Ok(Growth::Slight));
    match event.as_ref().map(|event| (&event.kind, &event.session.transcript)) {
        // A compaction is announced again once it is over, as the start of a session.
        Some((Kind::Compaction, Some(transcript)))
            if !fields.is_some_and(|it| it.has("source")) =>
        {
            let _ = bundle.archive(transcript, &secrets);
            is_sweep_due = true;
        }
        Some((Kind::SessionStart, _)) => is_sweep_due = true,
        _ => {}
    }
    // A broken file may ask to keep more than the defaults do.
    if is_sweep_due && fault.is_none() {
        bundle.sweep_folder(options);
    }
}
