//! The public functions, on chosen and on random text. `cases.tsv` runs with the trainer's tests.

use hook_gates_endings::{DEFAULT_THRESHOLD, DecidedBy, Label, classify, closing_sentences, prose};

fn words(message: &str) -> String {
    prose(message).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn prose_hides_code_and_quotations() {
    for (message, expected) in [
        ("a `b` c ``d ` e`` f", "a c f"),
        ("a \"b\" c “d” e 'f' g ‘h’ i «j»", "a c e g i"),
        ("a \"b\nc\" d", "a d"),
        ("a\n```sh\nb\n```\nc", "a c"),
        ("a\r\n~~~\r\nb\r\n~~~\r\nc", "a c"),
        ("a\n````\n```\nb\n```\n````\nc", "a c"),
        ("a\n```\nnever closed", "a"),
        ("- a\n  ```\n  b\n  ```\n- c", "- a - c"),
        ("a\n> b\n\nc", "a c"),
        ("a\n\n    b\n\nc", "a c"),
    ] {
        assert_eq!(words(message), expected, "{message:?}");
    }
}

#[test]
fn prose_keeps_what_only_looks_quoted() {
    for message in [
        "it's the users' and that's that",
        "a 5\" and a 7\" screen",
        "one ` tick, one \" mark",
        "a \"b\n\nc\" d",
        "- a\n\n    still the item",
        "**Bob**'s and the twins' files",
    ] {
        assert_eq!(prose(message), message);
    }
}

#[test]
fn sentences_come_as_written_and_as_prose() {
    let found = closing_sentences("## Done\n\n- It’s in `a. b`, e.g. here.  Is v1.2 \"ok?\" now?");
    let pairs: Vec<_> = found.iter().map(|it| (it.written, it.prose.as_str())).collect();
    assert_eq!(
        pairs,
        [
            ("Done", "Done"),
            ("It’s in `a. b`, e.g. here.", "It's in , e.g. here."),
            ("Is v1.2 \"ok?\" now?", "Is v1.2 now?")
        ]
    );
}

#[test]
fn the_blocking_sentence_is_quoted_even_if_it_is_not_the_last() {
    let found = classify(
        "Fixed.\r\n\r\nWant me to test `a.rs`? It is a small file.\r\n",
        DEFAULT_THRESHOLD,
    );
    assert_eq!((found.label, found.decided_by), (Label::Offer, DecidedBy::Pattern));
    assert_eq!(found.sentence, "Want me to test `a.rs`?");
}

#[test]
fn only_the_ending_counts() {
    let report = "The cache is keyed by path. ".repeat(200_000);
    assert_eq!(
        classify(&format!("Want me to add tests? {report}"), DEFAULT_THRESHOLD).label,
        Label::Finished
    );
    assert_eq!(
        classify(&format!("{report}Want me to add tests?"), DEFAULT_THRESHOLD).label,
        Label::Offer
    );
}

#[test]
fn a_fence_opened_long_before_the_ending_still_hides_it() {
    let message = format!("```\n{}Want me to add tests?\n```", "line\n".repeat(1000));
    assert_eq!(classify(&message, DEFAULT_THRESHOLD).label, Label::Finished);
}

#[test]
fn the_threshold_moves_the_model_but_not_the_patterns() {
    let by_model = classify("The migration is the obvious follow-up.", 1.0);
    assert_eq!((by_model.label, by_model.decided_by), (Label::Finished, DecidedBy::Model));
    assert_eq!(classify("Want me to add tests?", 1.0).label, Label::Offer);
    let approval = classify("Want me to push?", 0.0);
    assert_eq!((approval.label, approval.decided_by), (Label::Finished, DecidedBy::Pattern));
}

#[test]
fn labels_round_trip_through_their_names() {
    for label in Label::ALL {
        assert_eq!(label.to_string().parse(), Ok(label));
    }
    assert!("done".parse::<Label>().unwrap_err().to_string().contains("\"done\""));
}

#[test]
fn any_text_keeps_its_offsets_and_gets_a_judgement() {
    #[rustfmt::skip]
    let pieces = [
        "`", "```", "~~~", "\"", "'", "“", "”", "’", "「", "\n", "\r\n", "\n\n", " ", "    ", "\t",
        "> ", "- ", "1. ", "# ", "|", ". ", "?", ":", "é", "日本", "🙂", "\u{1}", "\u{2}", "\0",
        "\u{a0}", "\u{feff}", "want me to ", "push", " or ", "I'll", "n't", "'s", "the PR", "x",
        "(", ")", "proceed ", "I can ", "if you want", " and ", " so ",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let length = if random.bool() { random.usize(..12) } else { random.usize(..900) };
        let message: String = (0..length).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let visible = prose(&message);
        assert_eq!(visible.len(), message.len(), "{message:?}");
        assert!(visible.bytes().zip(message.bytes()).all(|(new, old)| new == old || new == b' '));
        let found = classify(&message, DEFAULT_THRESHOLD);
        assert!(
            (0.0..=1.0).contains(&found.score) && message.contains(&found.sentence),
            "{message:?}"
        );
        assert!(closing_sentences(&message).iter().all(|sentence| !sentence.written.is_empty()));
    }
}
