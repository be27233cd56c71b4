//! Carrying one connection to the server, with its fault.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustls::{ClientConfig, ClientConnection, ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use super::faults::Script;
use super::{Fault, Request};
use crate::user::Credential;
use crate::{PATIENCE, User, tls};

/// How long one side of a stream is listened to before the other gets its turn.
const TURN: Duration = Duration::from_millis(10);

pub(super) struct Relay {
    pub script: Mutex<Script>,
    pub stopped: AtomicBool,
    front: Option<Arc<ServerConfig>>,
    back: Arc<ClientConfig>,
    token: Option<String>,
    server: SocketAddr,
}

trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

/// One side of the relay: the bytes, and the socket beneath any TLS.
struct Side {
    stream: Box<dyn Stream>,
    socket: TcpStream,
}

impl Relay {
    pub fn new(user: &User, tls: bool) -> Self {
        let (identity, token) = match &user.credential {
            Credential::Certificate(identity) => (Some(identity), None),
            Credential::Token(token) => (None, Some(token.clone())),
        };
        let address = user.server.url.trim_start_matches("https://");
        Self {
            script: Mutex::default(),
            stopped: AtomicBool::new(false),
            front: tls.then(|| tls::server(&user.server.serving)),
            back: tls::client(&user.server.ca, identity),
            token,
            server: address.parse().expect("an IP address and a port"),
        }
    }

    pub fn serve(&self, socket: TcpStream) -> io::Result<()> {
        let mut client = Side::new(socket, |socket| {
            Ok(match &self.front {
                Some(config) => {
                    Box::new(StreamOwned::new(ServerConnection::new(config.clone())?, socket))
                }
                None => Box::new(socket),
            })
        })?;
        let mut request = Request::read(&mut client.stream)?;
        let (hooks, fault) = self.script.lock().unwrap().decide(&request);
        hooks.into_iter().for_each(|hook| hook());
        if let Some(items) = self.script.lock().unwrap().page_size {
            request.limit_page(items);
        }
        match fault {
            None if request.is_stream() => self.splice(client, self.forward(&request)?),
            None => client.send(&self.fetch(&request)?),
            Some(Fault::TooManyRequests) => client.refuse(429, "TooManyRequests"),
            Some(Fault::Forbidden) => client.refuse(403, "Forbidden"),
            Some(Fault::ServerError) => client.refuse(500, "InternalError"),
            Some(Fault::ExpiredContinue) => client.refuse(410, "Expired"),
            Some(Fault::Stall) => self.stall(client),
            Some(Fault::StallMidBody) => {
                client.send(cut_mid_body(&self.fetch(&request)?))?;
                self.stall(client)
            }
            Some(Fault::ResetMidBody) => {
                client.send(cut_mid_body(&self.fetch(&request)?))?;
                // A reset can overtake bytes that the client has not read yet.
                std::thread::sleep(Duration::from_millis(50));
                client.reset()
            }
            Some(Fault::LostReply) => {
                self.fetch(&request)?;
                client.reset()
            }
        }
    }

    fn forward(&self, request: &Request) -> io::Result<Side> {
        let mut server = Side::new(TcpStream::connect(self.server)?, |socket| {
            let session = ClientConnection::new(self.back.clone(), self.server.ip().into())?;
            Ok(Box::new(StreamOwned::new(session, socket)))
        })?;
        server.send(request.encode(self.token.as_deref()).as_bytes())?;
        Ok(server)
    }

    /// The server's whole reply, headers included.
    fn fetch(&self, request: &Request) -> io::Result<Vec<u8>> {
        let mut reply = Vec::new();
        self.forward(request)?.stream.read_to_end(&mut reply)?;
        Ok(reply)
    }

    fn splice(&self, mut client: Side, mut server: Side) -> io::Result<()> {
        client.socket.set_read_timeout(Some(TURN))?;
        server.socket.set_read_timeout(Some(TURN))?;
        while !self.stopped.load(Ordering::SeqCst) {
            client.send(&server.available()?)?;
            server.send(&client.available()?)?;
        }
        Ok(())
    }

    fn stall(&self, mut client: Side) -> io::Result<()> {
        client.socket.set_read_timeout(Some(TURN))?;
        while !self.stopped.load(Ordering::SeqCst) {
            client.available()?;
        }
        Ok(())
    }
}

impl Side {
    fn new(
        socket: TcpStream,
        wrap: impl FnOnce(TcpStream) -> Result<Box<dyn Stream>, rustls::Error>,
    ) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let stream = wrap(socket.try_clone()?).map_err(io::Error::other)?;
        Ok(Self { stream, socket })
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes)?;
        self.stream.flush()
    }

    /// What arrives within the read timeout. A closed connection is an error.
    fn available(&mut self) -> io::Result<Vec<u8>> {
        use ErrorKind::{Interrupted, TimedOut, UnexpectedEof, WouldBlock};
        let mut buffer = [0; 16 * 1024];
        match self.stream.read(&mut buffer) {
            Ok(0) => Err(UnexpectedEof.into()),
            Ok(count) => Ok(buffer[..count].into()),
            Err(error) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => Ok(vec![]),
            Err(error) => Err(error),
        }
    }

    /// Answers with a `Status`, as the API server does.
    fn refuse(&mut self, code: u16, reason: &str) -> io::Result<()> {
        let mut status = json!({
            "apiVersion": "v1",
            "kind": "Status",
            "metadata": {},
            "status": "Failure",
            "message": format!("injected fault: {reason}"),
            "reason": reason,
            "code": code,
        });
        let mut head = format!("HTTP/1.1 {code} {reason}\r\nConnection: close\r\n");
        if code == 429 {
            head += "Retry-After: 1\r\n";
            status["details"] = json!({"retryAfterSeconds": 1});
        }
        let body = status.to_string();
        let length = body.len();
        let reply = format!(
            "{head}Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        self.send(reply.as_bytes())
    }

    /// Closing with a linger time of zero sends RST instead of FIN.
    fn reset(self) -> io::Result<()> {
        socket2::SockRef::from(&self.socket).set_linger(Some(Duration::ZERO))
    }
}

fn cut_mid_body(reply: &[u8]) -> &[u8] {
    let blank_line = reply.windows(4).position(|bytes| bytes == b"\r\n\r\n");
    let body = blank_line.map_or(0, |start| start + 4);
    &reply[..body.midpoint(reply.len())]
}
