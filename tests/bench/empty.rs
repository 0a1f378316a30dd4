//! The floor that the benchmark measures against: what it costs to start any Rust program.

fn main() {}
