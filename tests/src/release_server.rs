//! A release server on loopback, laid out as GitHub's.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::release_name;

/// What the server does when it is asked for a path.
#[derive(Clone)]
pub enum Reply {
    File(Vec<u8>),
    /// Promises the whole file, and sends half.
    CutShort(Vec<u8>),
    Redirect(String),
    NotFound,
    RateLimit,
}

#[derive(Default)]
struct Site {
    replies: HashMap<String, Reply>,
    asked: Vec<String>,
}

pub struct ReleaseServer {
    port: u16,
    site: Arc<Mutex<Site>>,
}

impl ReleaseServer {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port on loopback");
        let port = listener.local_addr().expect("its address").port();
        let site = Arc::<Mutex<Site>>::default();
        let served = Arc::clone(&site);
        std::thread::spawn(move || {
            // A client that was killed has hung up, which is no fault of the server's.
            listener.incoming().flatten().for_each(|stream| _ = answer(stream, &served));
        });
        Self { port, site }
    }

    /// The value for `HOOK_GATES_RELEASE_URL`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/releases", self.port)
    }

    /// This same server, by an address that does not count as loopback.
    pub fn url_off_loopback(&self) -> String {
        self.url().replace("127.0.0.1", "0.0.0.0")
    }

    /// Serves each file of `folder` as an asset of `version`, which becomes the latest release.
    pub fn publish(&self, version: &str, folder: &Path) {
        for file in fs::read_dir(folder).expect("a release").flatten() {
            let name = file.file_name().into_string().expect("a plain name");
            let asset = format!("download/v{version}/{name}");
            self.set(&asset, Reply::File(fs::read(file.path()).expect("an asset")));
            self.set(
                &format!("latest/download/{name}"),
                Reply::Redirect(format!("/releases/{asset}")),
            );
        }
    }

    pub fn set(&self, path: &str, reply: Reply) {
        self.site().replies.insert(format!("/releases/{path}"), reply);
    }

    pub fn asked(&self) -> Vec<String> {
        self.site().asked.clone()
    }

    /// Calls `attempt` once for each way in which the download of `version` can fail, with words
    /// that the error must hold. The release is whole again afterwards.
    pub fn with_each_fault(&self, version: &str, attempt: impl Fn(&str)) {
        let archive = format!("download/v{version}/{}.tar.gz", release_name(version));
        let sums = format!("download/v{version}/SHA256SUMS");
        let whole = |path: &str| self.site().replies[&format!("/releases/{path}")].clone();
        let Reply::File(bytes) = whole(&archive) else { panic!("{archive} is not published") };
        let elsewhere = format!("{}/elsewhere", self.url_off_loopback());
        for (path, fault, words) in [
            (&archive, Reply::File([&bytes[..], b"\0"].concat()), "checksum"),
            (&archive, Reply::CutShort(bytes.clone()), "cut short"),
            (&archive, Reply::NotFound, "404"),
            (&archive, Reply::RateLimit, "rate limit"),
            (&archive, Reply::Redirect(elsewhere), "loopback only"),
            (&sums, Reply::NotFound, "404"),
            (&sums, Reply::RateLimit, "rate limit"),
            (&sums, Reply::File(b"<html>Sign in</html>".into()), "lists no archive"),
        ] {
            let before = whole(path);
            self.set(path, fault);
            attempt(words);
            self.set(path, before);
        }
        assert!(!self.asked().contains(&"/releases/elsewhere".into()), "the redirect was followed");
    }

    fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().expect("the server runs")
    }
}

fn answer(mut stream: TcpStream, site: &Mutex<Site>) -> std::io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let mut site = site.lock().expect("the test runs");
    site.asked.push(path.to_owned());
    let (status, body, length) = match site.replies.get(path).unwrap_or(&Reply::NotFound) {
        Reply::File(bytes) => ("200 OK".into(), &bytes[..], bytes.len()),
        Reply::CutShort(bytes) => ("200 OK".into(), &bytes[..bytes.len() / 2], bytes.len()),
        Reply::Redirect(to) => (format!("302 Found\r\nLocation: {to}"), &[][..], 0),
        Reply::NotFound => ("404 Not Found".into(), &[][..], 0),
        Reply::RateLimit => ("429 Too Many Requests\r\nRetry-After: 60".into(), &[][..], 0),
    };
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    stream.write_all(&[head.as_bytes(), body].concat())
}
