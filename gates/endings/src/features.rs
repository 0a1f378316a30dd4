//! What the model sees of a sentence: its words, its shape, and its cues beside its neighbours'.

use crate::cues::Cue::*;
use crate::cues::Cues;
use crate::hash;
use crate::statement::{Context, Statement};
use crate::tokens::Token;

/// Cues too common to say anything about a sentence as a whole.
const GLUE: Cues = Cues::of(&[Article, Filler, Grammar]);

/// Signs of a promise, of an offer and of a disclaimer. Their absence counts too.
const SIGNS: [Cues; 3] = [
    Cues::of(&[Intends, Sequel, Soon, Proceed, Proceeding, Ready]),
    Cues::of(&[
        AsksLeave, AsksAdvice, Willing, IfWanted, OnYourWord, ChecksPlan, TellMe, Could, Want,
    ]),
    Cues::of(&[Not, Remains, SoFar, Makeshift, Omitted, Unsure, Failing, Partial]),
];

/// Cues that can excuse or explain a neighbouring sentence.
#[rustfmt::skip]
const CIRCUMSTANCES: Cues = Cues::of(&[
    AllClear, Reports, Waiting, UserActs, Instructed, NotMine, Obstacle, Outward, Remote, Harmful,
    Resource, Worker, Choice, Asking, Done, Now, Earlier, Past, Remains, Sequel, You,
]);

const CLAUSE_BREAKS: [&str; 6] = [",", ";", ":", "-", "and", "so"];

/// Keeps features of different kinds apart.
#[derive(Clone, Copy)]
enum Kind {
    Place = 1,
    Words,
    Shape,
    ClassThenWord,
    WordThenClass,
    Polarity,
    LastClause,
    CueOrder,
    Opening,
    Signs,
    Before,
    After,
    Next,
}

/// The distinct features of a sentence, as hashes.
pub(crate) fn of(context: Context<'_>) -> Vec<u64> {
    let this = context.this;
    let mut features = Features(Vec::with_capacity(this.tokens.len() * 24));
    features.add(Kind::Place, &[this.place as u64, this.is_question().into()]);
    features.add_wording(this);
    features.add_clauses(this);
    features.add_cues(this);
    features.add_neighbours(context);
    features.0.sort_unstable();
    features.0.dedup();
    features.0
}

struct Features(Vec<u64>);

impl Features {
    fn add(&mut self, kind: Kind, parts: &[u64]) {
        self.0.push(parts.iter().copied().fold(hash::then(0, kind as u64), hash::then));
    }

    fn add_runs(&mut self, kind: Kind, sequence: &[u64], longest: usize) {
        for run in (1..=longest).flat_map(|length| sequence.windows(length)) {
            self.add(kind, run);
        }
    }

    fn add_wording(&mut self, this: &Statement<'_>) {
        let content = this.tokens.iter().filter(|token| token.cues != Cues::of(&[Filler]));
        let (words, mut classes): (Vec<_>, Vec<_>) =
            content.map(|token| (token.stem, class(token))).unzip();
        self.add_runs(Kind::Words, &words, 2);
        for at in 1..words.len() {
            self.add(Kind::ClassThenWord, &[classes[at - 1], words[at]]);
            self.add(Kind::WordThenClass, &[words[at - 1], classes[at]]);
        }
        classes.dedup();
        self.add_runs(Kind::Shape, &classes, 3);
    }

    /// Tells "I ran it" from "I never ran it", and notes where the sentence comes to rest.
    fn add_clauses(&mut self, this: &Statement<'_>) {
        let clauses =
            || this.tokens.split(|token| token.cues.has(But) || token.is_any(&CLAUSE_BREAKS));
        for clause in clauses() {
            let mut is_negated = false;
            for token in clause {
                for item in token.cues.without(GLUE).numbers().chain([token.stem]) {
                    self.add(Kind::Polarity, &[is_negated.into(), item]);
                }
                is_negated |= token.cues.has(Not);
            }
        }
        let last: Cues =
            clauses().next_back().unwrap_or_default().iter().map(|token| token.cues).collect();
        for cue in last.without(GLUE).numbers() {
            self.add(Kind::LastClause, &[cue]);
        }
    }

    fn add_cues(&mut self, this: &Statement<'_>) {
        let opening = this.tokens.get(1).map_or(0, class);
        let mut seen = Cues::NONE;
        for token in &this.tokens {
            let new = token.cues.without(GLUE | seen);
            for cue in new.numbers() {
                self.add(Kind::Opening, &[opening, cue]);
                seen.numbers().for_each(|earlier| self.add(Kind::CueOrder, &[earlier, cue]));
            }
            seen = seen | new;
        }
        for (label, signs) in (0..).zip(SIGNS) {
            let count = (this.cues & signs).numbers().count() as u64;
            // Three ways of counting, so that the signs weigh more than any one word.
            for most in 1..=3 {
                self.add(Kind::Signs, &[label, most, count.min(most)]);
            }
        }
    }

    fn add_neighbours(&mut self, context: Context<'_>) {
        let own = context.this.cues.without(GLUE);
        for (kind, near) in
            [(Kind::Before, context.cues_before(1)), (Kind::After, context.cues_after(2))]
        {
            for other in (near & CIRCUMSTANCES).numbers() {
                self.add(kind, &[other]);
                own.numbers().for_each(|cue| self.add(kind, &[other, cue]));
            }
        }
        if let Some(next) = context.after.first() {
            self.add(Kind::Next, &[]);
            self.add(Kind::Next, &[next.tokens.get(1).map_or(0, class)]);
            for (label, signs) in (0..).zip(SIGNS) {
                let shows = |cues: Cues| u64::from(cues & signs != Cues::NONE);
                self.add(Kind::Next, &[label, shows(own), shows(next.cues)]);
            }
        }
    }
}

/// A word of grammar stands for itself, any other for its first cue or else its suffix.
fn class(token: &Token) -> u64 {
    match token.cues.numbers().next() {
        Some(cue) if cue != Grammar as u64 && !token.is_any(&["^", "$"]) => cue,
        Some(_) => token.word,
        None => u64::MAX - token.form as u64,
    }
}
