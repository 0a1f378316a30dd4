//! The address that releases come from, and the rule that they come over HTTPS.

use std::io::Read;
use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use self_update::http::Uri;
use self_update::http::header::CONTENT_LENGTH;
use self_update::http_client::{HeaderMap, HttpClient, UreqClient};
use self_update::ureq::config::Config;
use self_update::ureq::tls::{RootCerts, TlsConfig};
use self_update::ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use self_update::ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use self_update::{Error, ureq};

const SETTING: &str = "HOOK_GATES_RELEASE_URL";
pub const BUILT_IN: Option<&str> = option_env!("HOOK_GATES_RELEASE_URL");
const PLAIN_HTTP: &str = "Plain HTTP is allowed on loopback only";
/// How long the server may be silent. A slow download may take as long as it needs.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(30));

pub struct Server {
    address: String,
    client: UreqClient,
}

impl Server {
    pub fn configured() -> Result<Self> {
        let set = std::env::var(SETTING).ok();
        let mut addresses = [set.as_deref(), BUILT_IN].into_iter().flatten().map(str::trim);
        let Some(address) = addresses.find(|address| !address.is_empty()) else {
            bail!(
                "this build has no release address. Set {SETTING} to one, \
                 or pull your checkout and run `dist/install.sh` again."
            )
        };
        let uri = address.parse::<Uri>().ok().filter(is_allowed).with_context(|| {
            format!("the release address {address:?} is not an https:// address. {PLAIN_HTTP}.")
        })?;

        let config = Config::builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_connect(PATIENCE)
            .timeout_per_read(PATIENCE)
            .http_status_as_error(false);
        let agent = if is_https(&uri) {
            config.https_only(true).build().new_agent()
        } else {
            // A proxy would carry plain HTTP off this machine.
            let config = config.proxy(None).build();
            ureq::Agent::with_parts(config, DefaultConnector::new(), OnlyAllowed)
        };
        Ok(Self { address: address.trim_end_matches('/').to_owned(), client: agent.into() })
    }

    /// Downloads at most `limit` bytes, with a progress bar if there is a terminal.
    pub fn get(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        let url = format!("{}/{path}", self.address);
        // The address may hold a password.
        let shown = url.split_once('@').map_or(url.as_str(), |(_, rest)| rest);
        let response = self
            .client
            .get(&url, &HeaderMap::new(), None)
            .map_err(explain)
            .with_context(|| shown.to_owned())?;
        let size = response.headers().get(CONTENT_LENGTH);
        let bar = match size.and_then(|size| size.to_str().ok()?.parse().ok()) {
            Some(size) => ProgressBar::new(size)
                .with_style(ProgressStyle::with_template("{bar:30} {bytes} of {total_bytes}")?),
            None => ProgressBar::no_length().with_style(ProgressStyle::with_template("{bytes}")?),
        };
        let mut bytes = Vec::new();
        bar.with_finish(ProgressFinish::AndClear)
            .wrap_read(response.body().take(limit + 1))
            .read_to_end(&mut bytes)
            .with_context(|| format!("the download of {shown} was cut short"))?;
        ensure!(bytes.len() as u64 <= limit, "{shown} is larger than {} MiB", limit >> 20);
        Ok(bytes)
    }
}

fn explain(error: Error) -> anyhow::Error {
    match (&error, error.http_status()) {
        (Error::RateLimited { status, .. }, _) => {
            let wait = error.rate_limit_delay();
            let when = wait.map_or("later".into(), |wait| format!("in {} s", wait.as_secs()));
            anyhow!("the server's rate limit is reached (HTTP {status}). Try again {when}.")
        }
        (_, Some(404)) => anyhow!("not found (HTTP 404)"),
        (_, Some(status)) => anyhow!("the server answered HTTP {status}"),
        (Error::Transport(cause), _) => match cause.downcast_ref() {
            Some(ureq::Error::RequireHttpsOnly(to)) => {
                anyhow!("it redirects to {to}. {PLAIN_HTTP}.")
            }
            _ => anyhow!("{cause}"),
        },
        _ => error.into(),
    }
}

fn is_https(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https")
}

fn is_allowed(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    is_https(uri) || (uri.scheme_str() == Some("http") && loopback)
}

/// The resolver is the one part of `ureq` that sees each redirect before it is followed.
#[derive(Debug)]
struct OnlyAllowed;

impl Resolver for OnlyAllowed {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        if !is_allowed(uri) {
            return Err(ureq::Error::RequireHttpsOnly(uri.to_string()));
        }
        DefaultResolver::default().resolve(uri, config, timeout)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_https_and_loopback_only() {
        for (address, allowed) in [
            ("https://releases.invalid/x", true),
            ("http://127.0.0.1:8000", true),
            ("http://localhost/x", true),
            ("http://[::1]:8000/x", true),
            ("http://releases.invalid", false),
            ("http://127.0.0.1.releases.invalid", false),
            ("http://localhost.invalid", false),
            ("http://127.0.0.1:80@releases.invalid/", false),
            ("ftp://localhost/x", false),
            ("localhost:8000", false),
        ] {
            assert_eq!(is_allowed(&address.parse().unwrap()), allowed, "{address}");
        }
    }
}
