//! The commands that change the shell that runs them, and those whose output is plain to see.

use super::reader::{Reader, Setting};
use super::{Directory, Word};

impl Reader<'_> {
    pub fn apply_builtin(&mut self, program: &str, args: &[Word], setting: &Setting) {
        let operands = without_flags(args);
        match (program, operands.first()) {
            ("cd", target) => self.change_directory(target, setting),
            ("pushd", None) => self.state.move_to(Directory::Unknown),
            ("pushd", target) => {
                self.state.push_directory();
                self.change_directory(target, setting);
            }
            ("popd", _) => self.state.pop_directory(),
            ("wait", _) => self.jobs.wait(operands, &mut self.script.invocations),
            ("disown", None) => self.jobs.release(&[self.jobs.latest()]),
            // This only asks whether the job is still there.
            ("kill", _) if args.iter().any(|flag| flag.text == "-0") => {}
            ("disown" | "kill", _) => self.jobs.release(operands),
            ("unset" | "read" | "mapfile" | "readarray" | "getopts", _) => {
                operands.iter().for_each(|name| self.state.forget(&name.text));
            }
            ("shift", count) => {
                let count = count.map_or(Some(1), |count| count.text.parse().ok());
                let parameters = self.state.parameters.take();
                self.state.parameters = parameters.and_then(|all| Some(all.get(count?..)?.into()));
            }
            ("set", _) if args.first().is_some_and(|first| first.text == "--") => {
                self.state.parameters = Some(args[1..].into());
            }
            _ => {}
        }
    }

    fn change_directory(&mut self, target: Option<&Word>, setting: &Setting) {
        let here = &self.state.directory;
        let next = match target {
            None => self.home(setting).map(|home| here.enter(&home)),
            Some(target) if target.text == "-" => self.state.previous.clone(),
            Some(target) => Some(here.enter(target)),
        };
        self.state.move_to(next.unwrap_or(Directory::Unknown));
    }
}

/// What a command prints, where its text alone tells.
pub fn printed(program: &str, args: &[Word], input: Option<&Word>) -> Option<Word> {
    let escapes = |word: Word| Word { text: word.text.replace("\\n", "\n"), ..word };
    let has_flag = |flag| args.first().is_some_and(|first| first.text == flag);
    match (program, without_flags(args)) {
        ("cat", []) | ("tee", _) => input.cloned(),
        ("echo", words) if has_flag("-e") => Some(escapes(Word::joined(words))),
        ("echo", words) => Some(Word::joined(words)),
        ("printf", [format]) => Some(escapes(format.clone())),
        ("printf", [format, words @ ..]) if matches!(&*format.text, "%s" | "%s\\n") => {
            let mut lines = Word::default();
            for word in words {
                lines.append(word);
                lines.text.push('\n');
            }
            Some(lines)
        }
        ("which" | "command", [program]) => Some(Word::unknown(&program.text)),
        _ => None,
    }
}

fn without_flags(args: &[Word]) -> &[Word] {
    let flags = args.iter().take_while(|word| word.text.len() > 1 && word.text.starts_with('-'));
    &args[flags.count()..]
}
