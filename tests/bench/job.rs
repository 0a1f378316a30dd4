//! One program with its inputs, and the timing of two such programs in turn.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use hook_gates_tests::{Answer, Sandbox, Value};

const MIN_ROUNDS: usize = 3;
const MEMORY_ROUNDS: usize = 200;
const GNU_TIME: &str = "/usr/bin/time";

type Input = Box<dyn Fn(usize) -> String>;

pub struct Job {
    sandbox: Sandbox,
    argv: Vec<String>,
    /// Gives each round's standard input, and may first put state back. It is not timed.
    input: Input,
    /// How many rounds it takes to see every input.
    inputs: usize,
    /// Panics on an answer other than the one that the case means to time.
    check: Box<dyn Fn(&Answer)>,
}

pub struct Figures {
    pub time: Duration,
    pub baseline: Duration,
    pub peak_kib: Option<u64>,
    pub rounds: usize,
}

impl Job {
    /// A command that must succeed, written as in a shell.
    pub fn new(sandbox: &Sandbox, command: &str) -> Self {
        let mut argv = shlex::split(command).expect("balanced quotes");
        let ours = hook_gates_tests::binary(&argv[0]);
        // A search of PATH would be timed, and makes the standard library use a slower spawn.
        argv[0] = match ours.to_str() {
            Some(path) if ours.is_file() => path.into(),
            _ => sandbox.sh(&format!("command -v {}", argv[0])),
        };
        let check = Box::new(|answer: &Answer| drop(answer.assert_succeeds()));
        Self {
            sandbox: sandbox.clone(),
            argv,
            input: Box::new(|_| String::new()),
            inputs: 1,
            check,
        }
    }

    /// A program given by its path.
    pub fn at(sandbox: &Sandbox, program: &std::path::Path) -> Self {
        Self::new(sandbox, &quoted(program))
    }

    pub fn payload(self, payload: Value) -> Self {
        self.payloads(vec![payload])
    }

    pub fn payloads(self, payloads: Vec<Value>) -> Self {
        let inputs = payloads.len();
        Self { inputs, ..self.input(move |round| payloads[round % inputs].to_string()) }
    }

    pub fn input(self, input: impl Fn(usize) -> String + 'static) -> Self {
        Self { input: Box::new(input), ..self }
    }

    /// Runs a script before each round.
    pub fn after_script(self, script: &str) -> Self {
        let (sandbox, script, input) = (self.sandbox.clone(), script.to_owned(), self.input);
        let input = Box::new(move |round| {
            sandbox.sh(&script);
            input(round)
        });
        Self { input, ..self }
    }

    pub fn expecting<T>(self, check: impl Fn(&Answer) -> T + 'static) -> Self {
        Self { check: Box::new(move |answer| drop(check(answer))), ..self }
    }

    /// Runs both in turn until every input is seen and `budget` is spent. Gives the medians.
    pub fn against(&self, baseline: &Self, budget: Duration) -> Figures {
        let mut stdin = tempfile::tempfile().expect("a temporary file");
        let mut runners = [self, baseline].map(|job| (job, job.command(&job.argv), Vec::new()));
        let mut order = fastrand::Rng::with_seed(1);
        let began = Instant::now();
        let mut rounds = 0;
        while rounds < self.inputs.max(MIN_ROUNDS) || began.elapsed() < budget {
            let first = order.usize(..2);
            for index in [first, 1 - first] {
                let (job, command, times) = &mut runners[index];
                times.push(job.run(command, &mut stdin, rounds));
            }
            rounds += 1;
        }
        let [time, baseline] = runners.map(|(_, _, times)| median(times));
        Figures { time, baseline, peak_kib: self.peak_kib(&mut stdin, rounds), rounds }
    }

    /// Asks GNU time, since the kernel would charge a child of ours with our own peak.
    fn peak_kib(&self, stdin: &mut File, first_round: usize) -> Option<u64> {
        std::fs::metadata(GNU_TIME).ok()?;
        let report = self.sandbox.root().join("peak");
        let time =
            [GNU_TIME, "--quiet", "--format=%M", "--output", report.to_str()?].map(String::from);
        let mut command = self.command(&[&time[..], &self.argv].concat());
        let rounds = (0..self.inputs).step_by(self.inputs.div_ceil(MEMORY_ROUNDS));
        let peak = |round| {
            self.run(&mut command, stdin, first_round + round);
            self.sandbox.read(&report).trim().parse().ok()
        };
        rounds.map(peak).max()?
    }

    fn command(&self, argv: &[String]) -> Command {
        let model = self.sandbox.command(&argv[0]);
        let env = model.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let mut command = Command::new(&argv[0]);
        command.args(&argv[1..]).env_clear().envs(env).stdout(Stdio::piped());
        command
    }

    fn run(&self, command: &mut Command, stdin: &mut File, round: usize) -> Duration {
        let input = (self.input)(round);
        stdin.set_len(0).and_then(|()| stdin.rewind()).expect("an empty input");
        stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).expect("the input");
        command.stdin(stdin.try_clone().expect("the input"));
        let errors = self.sandbox.root().join("stderr");
        command.stderr(File::create(&errors).expect("a file for errors"));
        // `Command::current_dir` makes a static program fall back to the slower fork.
        std::env::set_current_dir(self.sandbox.cwd()).expect("the sandbox");
        let mut stdout = String::with_capacity(4096);

        let began = Instant::now();
        let mut child = command.spawn().expect("the program starts");
        child.stdout.take().expect("a pipe").read_to_string(&mut stdout).expect("its output");
        let status = child.wait().expect("its status");
        let time = began.elapsed();

        (self.check)(&Answer {
            code: status.code().unwrap_or(-1),
            stdout,
            stderr: self.sandbox.read(errors),
        });
        time
    }
}

pub fn median<T: Ord + Copy>(mut values: Vec<T>) -> T {
    values.sort_unstable();
    values[values.len() / 2]
}

/// A path as one word of a command.
pub fn quoted(path: &std::path::Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("a path without NUL").into_owned()
}
