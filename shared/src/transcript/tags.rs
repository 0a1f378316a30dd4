//! Which gates speak in a hook's reason.

use std::collections::BTreeSet;

use crate::config::GATE_NAMES;

/// The gates whose tag starts a line of `reason`. A chain gives several.
pub fn gates_named(reason: &str) -> BTreeSet<&'static str> {
    reason.lines().filter_map(tag_of).collect()
}

fn tag_of(line: &str) -> Option<&'static str> {
    let tag = |text: &str| {
        let (name, rest) = text.strip_prefix('[')?.split_once(']')?;
        GATE_NAMES.iter().copied().find(|gate| *gate == name && !rest.starts_with(": "))
    };
    // Claude Code may put the hook's command in front, and that may hold brackets of its own.
    tag(line).or_else(|| tag(line.strip_prefix('[')?.split_once("]: ")?.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tag_that_starts_a_line_counts() {
        let reason = "[[ -x hook ] && hook]: [rfc-gate] No.\n\nSee [context-gate].\n[urgent] Go.\n\n\
                      [workflow-gate] No.\n[workflow-gate] No.\n[block-spin-wait]: not found";
        assert_eq!(gates_named(reason), ["rfc-gate", "workflow-gate"].into());
    }
}
