//! What our entries ask of the version of Claude Code.

use std::sync::LazyLock;

use shared::config::Version;
use shared::host::Host;

use crate::binaries;
use crate::entries::Entry;
use crate::layout::{CLAUDE, Layout, Moment};

/// The events that came late. A client skips the whole file if it does not know one.
const LATE_EVENTS: [Moment; 2] = [Moment::TaskCompleted, Moment::AfterFailedTool];
const KNOWS_LATE_EVENTS: &str = "2.1.33";

/// The first version that does what an entry relies on, and what that is.
pub fn requirement(entry: &Entry, has_args: bool) -> Option<(&'static str, &'static str)> {
    if entry.moment == Moment::Stop {
        Some(("2.1.145", "the final message and the background tasks at a stop"))
    } else if has_args {
        Some(("2.1.139", "`args`"))
    } else if entry.filter().is_some() {
        Some(("2.1.89", "`if` on compound commands"))
    } else {
        LATE_EVENTS.contains(&entry.moment).then_some((KNOWS_LATE_EVENTS, entry.event))
    }
}

pub fn knows_event(layout: &Layout, entry: &Entry) -> bool {
    !LATE_EVENTS.contains(&entry.moment) || older_than(layout, KNOWS_LATE_EVENTS).is_none()
}

/// The version of the client on PATH, if it is older than `wanted`.
pub fn older_than(layout: &Layout, wanted: &str) -> Option<Version> {
    static FOUND: LazyLock<Option<Version>> =
        LazyLock::new(|| binaries::version_of(&binaries::on_path(CLAUDE.name)?));
    let found = (layout.host == Host::Claude).then(|| *FOUND)??;
    (Some(found) < Version::parse(wanted)).then_some(found)
}
