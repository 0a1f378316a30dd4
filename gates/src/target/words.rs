//! An invocation's arguments as flags and operands, for the programs that rules mostly name.

use shared::shell::{Argument, Arguments, Invocation, Word};

/// The flags that use up the next word. Git's are split at its subcommand.
const VALUE_FLAGS: &[(&str, &str)] = &[
    ("git", "-C -c --git-dir --work-tree --namespace --config-env --attr-source"),
    ("git checkout", "-b -B --orphan"),
    ("git commit", "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer"),
    ("git merge", "-m -F -s -X --message --file --strategy --strategy-option"),
    ("git push", "-o --push-option --repo --receive-pack --exec"),
    ("git stash", "-m --message"),
    ("git switch", "-c -C --create --force-create --orphan"),
    ("git tag", "-m -F -u --message --file --local-user"),
    ("git worktree", "-b -B --reason"),
    ("gh", "-R --repo -t --title -b --body --notes -X --method --hostname"),
    ("bun", "--cwd -F --filter"),
    ("cargo", "-C -Z --color --config --manifest-path"),
    ("helm", "-n -f --namespace --kube-context --kubeconfig --values --set"),
    ("kubectl", "-n -s -f -l -o --namespace --context --cluster --kubeconfig --server --user --as"),
    ("make", "-C -f -I --directory --file"),
    ("npm", "-C -w --prefix --workspace --registry --loglevel --userconfig --cache --tag --otp"),
    ("pnpm", "-C -F --dir --filter --registry --loglevel --reporter"),
    ("yarn", "--cwd --registry"),
];

pub struct Words<'a> {
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<Operand<'a>>,
    /// How many operands come before `--`, if there is one.
    pub separator: Option<usize>,
}

pub struct Flag<'a> {
    pub name: &'a str,
    pub value: Option<&'a str>,
    /// It comes before the first operand.
    pub is_global: bool,
}

pub struct Operand<'a> {
    pub word: &'a Word,
    /// A subcommand may still come after it: it could be the value of an unknown flag, or is one of
    /// make's targets, which come in any order.
    pub is_skippable: bool,
}

impl<'a> Words<'a> {
    pub fn of(invocation: &'a Invocation) -> Self {
        let row =
            |name: &str| VALUE_FLAGS.iter().find(|(known, _)| *known == name).map(|row| row.1);
        let mut value_flags = row(&invocation.program);
        let mut words = Self { flags: Vec::new(), operands: Vec::new(), separator: None };
        let (mut rest, mut after_flag) = (&invocation.args[..], false);
        loop {
            let mut arguments = Arguments::new(rest, |flag| takes_value(value_flags, flag));
            let Some(argument) = arguments.next() else { return words };
            rest = arguments.rest();
            match argument {
                Argument::Flag { name, value } => {
                    words.flags.push(Flag { name, value, is_global: words.operands.is_empty() });
                }
                // As in `cargo +nightly publish`.
                Argument::Operand(word)
                    if words.operands.is_empty() && word.text.starts_with('+') => {}
                Argument::Operand(word) => {
                    let is_skippable =
                        after_flag && value_flags.is_none() || invocation.program == "make";
                    words.operands.push(Operand { word, is_skippable });
                    if invocation.program == "git" && words.operands.len() == 1 {
                        value_flags = row(&format!("git {}", word.text)).or(Some(""));
                    }
                }
                Argument::Separator => _ = words.separator.get_or_insert(words.operands.len()),
            }
            after_flag = matches!(argument, Argument::Flag { value: None, .. });
        }
    }

    pub fn operand(&self, index: usize) -> Option<&'a Word> {
        self.operands.get(index).map(|operand| operand.word)
    }

    pub fn subcommand(&self) -> &'a str {
        self.operand(0).map_or("", |word| &word.text)
    }

    /// The operands after the subcommand.
    pub fn rest(&self) -> impl Iterator<Item = &'a Word> {
        self.operands.iter().skip(1).map(|operand| operand.word)
    }

    /// The subcommand's flag that is one of `names`, which are separated by spaces.
    pub fn flag(&self, names: &str) -> Option<&Flag<'a>> {
        let mut own = self.flags.iter().filter(|flag| !flag.is_global);
        own.find(|flag| names.split(' ').any(|name| flag.is(name)))
    }

    pub fn has(&self, names: &str) -> bool {
        self.flag(names).is_some()
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.flag(names)?.value
    }
}

impl Flag<'_> {
    /// `-uf` is both `-u` and `-f`.
    pub fn is(&self, name: &str) -> bool {
        let single = letters(name).filter(|letter| letter.len() == 1);
        self.name == name
            || single.zip(letters(self.name)).is_some_and(|(one, all)| all.contains(one))
    }
}

/// The short flags in a cluster such as `-am`. Longer words, such as `-auto`, may be one flag.
pub fn letters(flag: &str) -> Option<&str> {
    let is_cluster = |rest: &&str| rest.len() <= 4 && rest.bytes().all(|b| b.is_ascii_alphabetic());
    flag.strip_prefix('-').filter(is_cluster)
}

fn takes_value(value_flags: Option<&str>, flag: &str) -> bool {
    let mut known = value_flags.unwrap_or_default().split(' ');
    match letters(flag) {
        // Only a cluster's last letter reaches for the next word.
        Some(cluster) => {
            let is_known = |letter| known.clone().any(|name| name.chars().eq(['-', letter]));
            cluster.find(is_known).is_some_and(|at| at + 1 == cluster.len())
        }
        None => known.any(|name| name == flag),
    }
}
