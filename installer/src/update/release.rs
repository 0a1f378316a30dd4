//! One release: its name, its checksum and its archive, laid out as GitHub serves them.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use self_update::{ArchiveKind, Checksum, Compression, Extract};
use semver::Version;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::server::Server;
use crate::binaries::in_folder;
use crate::dist::{self, PACKAGE};

const SUMS: &str = "SHA256SUMS";
const EXTENSION: &str = ".tar.gz";
const MAX_SUMS: u64 = 1 << 20;
const MAX_ARCHIVE: u64 = 256 << 20;

pub struct Release {
    pub version: Version,
    sha256: String,
}

impl Release {
    /// The names in a release's list of checksums tell its version, so no API is needed.
    pub fn find(server: &Server, wanted: Option<&Version>) -> Result<Self> {
        let (folder, which) = match wanted {
            Some(version) => (format!("download/v{version}"), format!("release {version}")),
            None => ("latest/download".to_owned(), "the latest release".to_owned()),
        };
        let sums = server
            .get(&format!("{folder}/{SUMS}"), MAX_SUMS)
            .with_context(|| format!("cannot look up {which}"))?;
        let sums = encoding_rs::UTF_8.decode(&sums).0;
        let version = sums
            .lines()
            .filter_map(version_named_in)
            .filter(|version| wanted.is_none_or(|wanted| wanted == version))
            .max()
            .with_context(|| {
                format!("{SUMS} of {which} lists no archive for {}", dist::platform())
            })?;
        match Checksum::from_sums_file(&sums, &archive_name(&version)) {
            Ok(Checksum::Sha256(sha256)) => Ok(Self { version, sha256 }),
            _ => bail!("{SUMS} of {which} has no SHA-256 for {}", archive_name(&version)),
        }
    }

    /// Nothing reaches the disk before the checksum is seen to match.
    pub fn download(&self, server: &Server) -> Result<NamedTempFile> {
        let name = archive_name(&self.version);
        let bytes = server.get(&format!("download/v{self}/{name}"), MAX_ARCHIVE)?;
        let found: String = Sha256::digest(&bytes).iter().map(|b| format!("{b:02x}")).collect();
        ensure!(
            found.eq_ignore_ascii_case(&self.sha256),
            "the checksum of {name} is {found}, but {SUMS} says {}",
            self.sha256
        );
        let mut file = NamedTempFile::new().context("cannot make a temporary file")?;
        file.write_all(&bytes).context("cannot save the archive")?;
        Ok(file)
    }

    /// Returns the folder of binaries. `Extract` writes nothing outside `scratch`.
    pub fn unpack(&self, archive: &Path, scratch: &Path) -> Result<PathBuf> {
        let into = scratch.join("archive");
        Extract::from_source(archive)
            .archive(ArchiveKind::Tar(Some(Compression::Gz)))
            .extract_into(&into)
            .context("cannot unpack the archive")?;
        let binaries = into.canonicalize()?.join(dist::release_name(&self.version)).join("bin");
        let installer = in_folder(&binaries, dist::INSTALLER);
        // It is about to be run, so no link may lead elsewhere.
        ensure!(
            installer.canonicalize().is_ok_and(|real| real == installer),
            "the archive holds no file bin/{}",
            dist::INSTALLER
        );
        Ok(binaries)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.version.fmt(f)
    }
}

fn archive_name(version: &Version) -> String {
    dist::release_name(version) + EXTENSION
}

fn version_named_in(line: &str) -> Option<Version> {
    let (_, name) = line.trim_end().split_once(&format!("{PACKAGE}-"))?;
    name.strip_suffix(&format!("-{}{EXTENSION}", dist::platform()))?.parse().ok()
}
