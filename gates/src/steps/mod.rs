//! Steps: what must have passed before an action, and the passes that vouch for it.

mod pass;
mod shortfall;

pub use pass::{Pass, Standing, all_passes, clear, has_pass, standing};
pub use shortfall::{file_list, instruction, recording_command, shortfall};
