//! The mock model's server. It hands each turn to the test, and answers the rest itself.

use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use serde_json::Value;
use tiny_http::{Header, Method, Request, Response, Server};

use super::wire::{self, Move};
use super::{Host, mcp};

pub struct Model {
    host: Host,
    server: Server,
}

/// A request that waits for the model's next move.
pub struct Turn {
    request: Request,
    pub body: Value,
    pub arrived: Instant,
}

impl Model {
    pub fn listen(host: Host) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port on loopback");
        // Connections inherit this, and without it a reply can wait 40 ms for an acknowledgement.
        let socket = TcpStream::from(OwnedFd::from(listener));
        socket.set_nodelay(true).expect("TCP_NODELAY");
        let listener = TcpListener::from(OwnedFd::from(socket));
        Self { host, server: Server::from_listener(listener, None).expect("a server") }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// Waits briefly for a request, and returns it if it is a turn.
    pub fn poll(&self) -> Option<Turn> {
        let mut request = self.server.recv_timeout(Duration::from_millis(20)).ok()??;
        let arrived = Instant::now();
        let mut bytes = Vec::new();
        request.as_reader().read_to_end(&mut bytes).ok()?;
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if *request.method() != Method::Post {
            request.respond(Response::empty(405)).ok();
        } else if request.url() == "/mcp" {
            send_json(request, mcp::reply(&body), 202);
        } else if wire::is_turn(request.url(), &body) {
            return Some(Turn { request, body, arrived });
        } else if body["stream"] == true {
            self.answer(Turn { request, body, arrived }, &Move::Say("{}".into()));
        } else {
            send_json(request, wire::whole(self.host, &Move::Say("{}".into()), &new_id()), 404);
        }
        None
    }

    pub fn answer(&self, turn: Turn, next: &Move) {
        send(turn.request, "text/event-stream", wire::stream(self.host, next, &new_id()));
    }
}

fn send_json(request: Request, reply: Option<Value>, status_without: u16) {
    match reply {
        Some(reply) => send(request, "application/json", reply.to_string()),
        None => drop(request.respond(Response::empty(status_without))),
    }
}

/// A client that has hung up is noticed when it fails to ask again.
fn send(request: Request, content_type: &str, body: String) {
    let header = Header::from_bytes("Content-Type", content_type).expect("a valid header");
    request.respond(Response::from_string(body).with_header(header)).ok();
}

/// Unique across conversations too, since reports tell calls apart by their id.
fn new_id() -> String {
    format!("{:024x}", fastrand::u128(..) >> 32)
}
