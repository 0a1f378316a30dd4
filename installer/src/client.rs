//! What our entries ask of the version of Claude Code.

use std::sync::LazyLock;

use shared::config::Version;
use shared::host::Host;

use crate::entries::Entry;
use crate::layout::{CLAUDE, Layout, Moment};
use crate::{binaries, repository, target};

/// The events that came late. A client skips the whole file if it does not know one.
const LATE_EVENTS: [Moment; 2] = [Moment::TaskCompleted, Moment::AfterFailedTool];
/// The release that added `TaskCompleted`, by its changelog.
const KNOWS_LATE_EVENTS: &str = "2.1.33";

/// What `entries` rely on and the first version that has it, the latest first.
pub fn requirements(entries: &[Entry], has_args: bool) -> Vec<(&'static str, &'static str)> {
    let any = |test: fn(&Entry) -> bool| entries.iter().any(test);
    let all = [
        (any(|entry| entry.moment == Moment::Stop), "2.1.145", "`background_tasks` at a stop"),
        (has_args, "2.1.139", "`args`"),
        (any(|entry| entry.filter().is_some()), "2.1.89", "`if` on compound commands"),
        (!entries.is_empty(), KNOWS_LATE_EVENTS, "the present set of hook events"),
    ];
    all.into_iter().filter(|row| row.0).map(|(_, since, what)| (since, what)).collect()
}

pub fn knows_event(layout: &Layout, entry: &Entry) -> bool {
    !LATE_EVENTS.contains(&entry.moment) || older_than(layout, KNOWS_LATE_EVENTS).is_none()
}

/// The version of the client on PATH, if it is older than `wanted`.
pub fn older_than(layout: &Layout, wanted: &str) -> Option<Version> {
    static FOUND: LazyLock<Option<Version>> = LazyLock::new(installed_version);
    let found = (layout.host == Host::Claude).then(|| *FOUND)??;
    (Some(found) < Version::parse(wanted)).then_some(found)
}

/// Tools such as direnv and npm put a project's folders on PATH, and a clone's files are not run.
fn installed_version() -> Option<Version> {
    let project = target::current_project().ok()?;
    let client = binaries::on_path(CLAUDE.name).filter(|file| !repository::holds(&project, file));
    binaries::version_of(&client?)
}
