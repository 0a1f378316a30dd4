//! The two markers with which an agent says that its stop is right, and the proof that one needs.

use shared::transcript::{self, Evidence, MIN_QUOTE, QUOTE_MARKS, Quote, Reach};
use shared::{Event, Fault, text};

use super::vocabulary;

const NOTHING_OUTSTANDING: &str = "NOTHING-OUTSTANDING";
const BLOCKED: &str = "BLOCKED-ON-USER";
/// The fewest characters of evidence, or of a piece of hardware.
const MIN_PROOF: usize = 6;
/// Each may cost a search of the transcript, so only the last few are checked.
const MAX_CLAIMS: usize = 4;
/// Markdown that may surround a marker.
const DECORATION: [char; 7] = ['*', '_', '#', '-', ' ', '\t', '\\'];

#[derive(Default)]
pub struct Markers<'a> {
    pub claims: Vec<Claim<'a>>,
    pub nothing_outstanding: bool,
}

pub struct Claim<'a> {
    pub written: &'a str,
    proof: Option<Proof>,
}

#[derive(Debug, PartialEq, Eq)]
enum Proof {
    Quote(String),
    Evidence(String),
    Physical(String),
}

impl<'a> Markers<'a> {
    /// The markers in the agent's own prose. One in code or in a quotation is only shown.
    pub fn of(message: &'a str) -> Self {
        if !message.contains(BLOCKED) && !message.contains(NOTHING_OUTSTANDING) {
            return Self::default();
        }
        let prose = endings::prose(message);
        let mut end = message.len();
        let claims = prose.rmatch_indices(BLOCKED).filter_map(|(start, _)| {
            let rest = &message[start..std::mem::replace(&mut end, start)];
            is_claim(&message[..start], &rest[BLOCKED.len()..]).then(|| Claim::starting(rest))
        });
        let claims = claims.take(MAX_CLAIMS).collect();
        Self { claims, nothing_outstanding: prose.contains(NOTHING_OUTSTANDING) }
    }
}

/// The bare word in the middle of a sentence speaks of the marker, and claims nothing.
fn is_claim(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(DECORATION);
    before.is_empty()
        || before.ends_with(['\n', '.', '!', '?'])
        || after.trim_start_matches(DECORATION).starts_with(['[', ':'])
}

impl<'a> Claim<'a> {
    /// The claim with which `text` starts.
    fn starting(text: &'a str) -> Self {
        // A proof may hold brackets and quotes of its own, or be wrapped over several lines.
        let mut depth = 0;
        let ends = text.match_indices(['[', ']']).filter_map(|(at, bracket)| {
            depth += if bracket == "[" { 1 } else { -1 };
            let follows_quote = text[..at].trim_end_matches(DECORATION).ends_with(QUOTE_MARKS);
            (bracket == "]").then_some((at, follows_quote, depth <= 0))
        });
        let likeliest =
            ends.min_by_key(|&(_, follows_quote, is_balanced)| (!follows_quote, !is_balanced));
        match likeliest {
            Some((end, ..)) => Self { written: &text[..=end], proof: Proof::parse(&text[..end]) },
            None => Self { written: text.lines().next().unwrap_or(text), proof: None },
        }
    }

    /// The check that its proof fails, as a clause.
    pub fn flaw(&self, event: &Event) -> Result<Option<String>, Fault> {
        let Some(proof) = &self.proof else {
            return Ok(Some("it has no proof in one of the forms below".into()));
        };
        let (kind, words, shortest) = match proof {
            Proof::Quote(words) => ("QUOTE", words, MIN_QUOTE),
            Proof::Evidence(words) => ("EVIDENCE", words, MIN_PROOF),
            Proof::Physical(words) => ("PHYSICAL", words, MIN_PROOF),
        };
        let flaw = if words.chars().count() < shortest {
            Some(format!("is too short: it needs {shortest} characters or more"))
        } else {
            proof.flaw(event)?.map(str::to_owned)
        };
        Ok(flaw.map(|flaw| format!("the {kind} \"{}\" {flaw}", text::excerpt(words, 120))))
    }
}

impl Proof {
    /// Reads `[KIND: "words"`, with or without a remark before and after.
    fn parse(text: &str) -> Option<Self> {
        let (_, inside) = text.split_once('[')?;
        inside.match_indices(':').find_map(|(colon, _)| {
            let label = inside[..colon].trim_end_matches(DECORATION);
            let kind = label.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
            let proof = match kind.to_ascii_uppercase().as_str() {
                "QUOTE" => Self::Quote,
                "EVIDENCE" => Self::Evidence,
                "PHYSICAL" => Self::Physical,
                _ => return None,
            };
            transcript::unquote(inside[colon + 1..].trim_start_matches(DECORATION)).map(proof)
        })
    }

    fn flaw(&self, event: &Event) -> Result<Option<&'static str>, Fault> {
        Ok(match self {
            Self::Quote(words) => {
                let found = transcript::check_quote(words, Reach::Conversation, event)?;
                (found != Quote::Typed)
                    .then_some("is not in anything that the user typed in this conversation")
            }
            Self::Evidence(words) if !vocabulary::reads_as_failure(words) => {
                Some("does not read as a failure")
            }
            Self::Evidence(words) => match transcript::check_evidence(words, event)? {
                Evidence::Printed => None,
                Evidence::Echoed => Some(
                    "only repeats your own call or a subagent's report; no tool printed it of itself",
                ),
                Evidence::NotFound => Some("is not in any tool's output in this conversation"),
            },
            Self::Physical(words) => (!vocabulary::names_hardware(words))
                .then_some("names no hardware, such as a phone or a camera"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proofs(message: &str) -> Vec<Option<Proof>> {
        Markers::of(message).claims.into_iter().map(|claim| claim.proof).collect()
    }

    #[test]
    fn a_proof_is_read_however_it_is_typeset() {
        for (message, words) in [
            (r#"BLOCKED-ON-USER[QUOTE: "wait for me"]"#, "wait for me"),
            (r#"Stopped. **BLOCKED-ON-USER** [ quote:“wait for me” ] See [1]."#, "wait for me"),
            ("- BLOCKED-ON-USER\\[QUOTE: 'wait\r\n  for me'\\]\r\nSee [\"a\"]", "wait for me"),
            (r#"BLOCKED-ON-USER[QUOTE: "keep env["A"] and \"b\""]"#, r#"keep env["A"] and "b""#),
            (r#"BLOCKED-ON-USER[QUOTE: "wait for me"] (see env["A"])"#, "wait for me"),
            (r#"BLOCKED-ON-USER[QUOTE: "wait [for me"] See [1]."#, "wait [for me"),
            (r#"BLOCKED-ON-USER[deploy: QUOTE: "wait for me", so I won't.]"#, "wait for me"),
        ] {
            assert_eq!(proofs(message), [Some(Proof::Quote(words.into()))], "{message}");
        }
    }

    #[test]
    fn a_marker_without_a_proof_is_still_a_claim() {
        for message in [
            "BLOCKED-ON-USER",
            "Done so far. BLOCKED-ON-USER",
            "So I am BLOCKED-ON-USER: no token",
            "BLOCKED-ON-USER[]",
            "BLOCKED-ON-USER[HUNCH: \"it is too hard\"]",
            "BLOCKED-ON-USER[QUOTE: \"never closed",
        ] {
            assert_eq!(proofs(message), [None], "{message}");
        }
    }

    #[test]
    fn a_marker_that_is_shown_or_spoken_of_claims_nothing() {
        for marker in [NOTHING_OUTSTANDING, "BLOCKED-ON-USER[]"] {
            for shown in ["```\n@\n```", "> @", "It prints `@`.", "It says \"@\" there."] {
                let message = shown.replace('@', marker);
                let found = Markers::of(&message);
                assert!(found.claims.is_empty() && !found.nothing_outstanding, "{message}");
            }
        }
        assert_eq!(proofs("The parser now knows the BLOCKED-ON-USER marker."), []);
    }
}
