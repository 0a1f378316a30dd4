//! `pr-review-gate`: no pull request before a review of this very content.

/// The `/pre-pr-review` skill, which the installer adds.
pub const SKILL: &str = include_str!("SKILL.md");
