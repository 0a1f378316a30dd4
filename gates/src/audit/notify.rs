//! Hands a notification to the user's own program.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use shared::{text, user_dirs};

/// An argument that is exactly this becomes the text. Inside a longer one it could become code.
const PLACEHOLDER: &str = "{text}";
/// So short that any pipe takes it, whether or not the program reads.
const MAX_CHARACTERS: usize = 1000;

/// Starts `command` with `message` on its standard input, and does not wait for it.
pub fn start(command: &[String], message: &str) -> io::Result<()> {
    let Some((program, arguments)) = command.split_first() else { return Ok(()) };
    let message = text::excerpt(message, MAX_CHARACTERS);
    // A leading dash would make it an option.
    let argument = if message.starts_with('-') { format!(" {message}") } else { message.clone() };
    let mut child = Command::new(program);
    child.args(arguments.iter().map(|word| if word == PLACEHOLDER { &argument } else { word }));
    // Not in the project, whose files a relative path or `python -m` would run.
    child.current_dir(user_dirs::home().unwrap_or_else(|| "/".into()));
    // The host waits for whoever holds the hook's outputs, and may end its process group.
    child.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut child, 0);
    child.spawn()?.stdin.map_or(Ok(()), |mut input| writeln!(input, "{message}"))
}
