//! Installs that another tool keeps a record of, and must replace itself.

use std::fs;
use std::path::Path;

pub struct Owner {
    pub name: &'static str,
    pub advice: &'static str,
    signs: &'static [Sign],
}

enum Sign {
    /// The folder lies below this path.
    Below(&'static str),
    /// These names follow one another somewhere in the folder's path.
    Through(&'static str),
    /// `cargo install` lists us beside its `bin`.
    CargoReceipt,
    /// The folder holds this file.
    Holds(&'static str),
}

use Sign::{Below, CargoReceipt, Holds, Through};

const OWNERS: &[Owner] = &[
    Owner {
        name: "cargo",
        advice: "Run your `cargo install` command for `hook-gates hooks-install` again.",
        signs: &[CargoReceipt],
    },
    Owner {
        name: "a cargo build",
        advice: "Pull the checkout and run `dist/install.sh`.",
        signs: &[Holds(".cargo-lock")],
    },
    Owner {
        name: "Homebrew",
        advice: "Run `brew upgrade hook-gates`.",
        signs: &[Through("Cellar"), Through("Caskroom")],
    },
    Owner { name: "Nix", advice: "Update it with Nix.", signs: &[Through("nix/store")] },
    Owner { name: "mise", advice: "Run `mise upgrade`.", signs: &[Through("mise/installs")] },
    Owner { name: "asdf", advice: "Update it with asdf.", signs: &[Through(".asdf/installs")] },
    Owner { name: "npm", advice: "Update it with npm.", signs: &[Through("node_modules")] },
    Owner {
        name: "Scoop",
        advice: "Run `scoop update hook-gates`.",
        signs: &[Through("scoop/apps")],
    },
    Owner { name: "WinGet", advice: "Run `winget upgrade`.", signs: &[Through("WinGet/Packages")] },
    Owner {
        name: "the system's package manager",
        advice: "Update the package.",
        signs: &[
            Below("/bin"),
            Below("/usr/bin"),
            Below("/usr/lib"),
            Below("/usr/libexec"),
            Below("/opt/local"),
            Below("/snap"),
            Below("/gnu/store"),
        ],
    },
];

/// `folder` has its symlinks resolved.
pub fn of(folder: &Path) -> Option<&'static Owner> {
    OWNERS.iter().find(|owner| owner.signs.iter().any(|sign| sign.marks(folder)))
}

impl Sign {
    fn marks(&self, folder: &Path) -> bool {
        match self {
            Below(top) => folder.starts_with(top),
            Through(names) => folder.ancestors().any(|above| above.ends_with(names)),
            Holds(file) => folder.join(file).exists(),
            CargoReceipt => {
                let receipt = folder.with_file_name(".crates.toml");
                folder.ends_with("bin")
                    && fs::read_to_string(receipt)
                        .is_ok_and(|list| list.contains("\"hooks-install "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_package_manager_by_whole_folder_names() {
        for (folder, owner) in [
            ("/opt/homebrew/Cellar/hook-gates/1.0.0/bin", Some("Homebrew")),
            ("/nix/store/abc-hook-gates-1.0.0/bin", Some("Nix")),
            ("/home/dev/.local/share/mise/installs/hook-gates/1.0.0/bin", Some("mise")),
            ("/usr/bin", Some("the system's package manager")),
            ("/usr/local/bin", None),
            ("/home/dev/.local/bin", None),
            ("/home/dev/WineCellar/bin", None),
            ("/home/phoenix/store/bin", None),
        ] {
            assert_eq!(of(Path::new(folder)).map(|owner| owner.name), owner, "{folder}");
        }
    }
}
