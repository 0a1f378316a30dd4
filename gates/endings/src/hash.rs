//! Hashes that are the same on every machine, as the shipped weights require.

/// FNV-1a of one word.
pub(crate) const fn word(mut bytes: &[u8]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325;
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
        bytes = rest;
    }
    hash
}

/// The hash of a sequence that has grown by one item.
pub(crate) const fn then(sequence: u64, item: u64) -> u64 {
    let mixed = (sequence.rotate_left(23) ^ item).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}
