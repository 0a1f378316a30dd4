//! What the fuzz targets stand on.

pub mod seeds;
mod world;

use std::{env, fs};

pub use world::{World, in_world};

/// Readies a target: puts `seeds` into its corpus, and hides the real environment from it.
pub fn start(target: &str, seeds: impl IntoIterator<Item = String>) {
    let corpus = seeds::workspace().join("tests/fuzz/corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for seed in seeds {
        fs::write(corpus.join(shared::text::fingerprint(&seed)), seed).unwrap();
    }

    let home = in_world(World::home);
    // SAFETY: libFuzzer calls this before it starts any thread.
    unsafe {
        env::vars_os().for_each(|(name, _)| env::remove_var(name));
        env::set_var("HOME", home);
    }
}
