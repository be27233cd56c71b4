//! Stand-ins for an HTTP proxy, a SOCKS5 proxy and a load balancer. Each leads to one address,
//! whatever is asked.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::connection::read_head;

#[derive(Clone, Copy)]
pub enum Kind {
    Http,
    Socks,
}

/// `login` is the `USER:PASSWORD` that it demands.
pub fn start(kind: Kind, login: Option<&'static str>, target: &str) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, target) = (listener.local_addr().unwrap(), target.to_owned());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let admitted = match kind {
                Kind::Http => admit_http(&mut client, login),
                Kind::Socks => admit_socks(&mut client, login),
            };
            if let (Ok(true), Ok(server)) = (admitted, TcpStream::connect(&target)) {
                relay(client, server, u64::MAX);
            }
        }
    });
    address
}

/// A load balancer that counts its connections. The first one ends when the server has sent
/// `first_limit` bytes.
pub fn balancer(target: &str, first_limit: u64) -> (SocketAddr, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, target) = (listener.local_addr().unwrap(), target.to_owned());
    let count = Arc::new(AtomicUsize::new(0));
    let counted = count.clone();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let is_first = counted.fetch_add(1, Ordering::Relaxed) == 0;
            let limit = if is_first { first_limit } else { u64::MAX };
            relay(client, TcpStream::connect(&target).unwrap(), limit);
        }
    });
    (address, count)
}

fn relay(client: TcpStream, server: TcpStream, reply_limit: u64) {
    let back = (server.try_clone().unwrap().take(reply_limit), client.try_clone().unwrap());
    for (mut from, mut to) in [(client.take(u64::MAX), server), back] {
        thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write)));
    }
}

fn admit_http(client: &mut TcpStream, login: Option<&str>) -> io::Result<bool> {
    let head = read_head(&*client);
    let is_in = login.is_none_or(|login| head.contains(&format!("Basic {}", crate::encode(login))));
    let status = if is_in { "200 OK" } else { "407 Proxy Authentication Required" };
    client.write_all(format!("HTTP/1.1 {status}\r\n\r\n").as_bytes()).map(|()| is_in)
}

/// RFC 1928 and RFC 1929, for an IPv4 address.
fn admit_socks(client: &mut TcpStream, login: Option<&str>) -> io::Result<bool> {
    let take = |mut client: &TcpStream, length: u8| {
        let mut bytes = vec![0; length.into()];
        client.read_exact(&mut bytes).map(|()| bytes)
    };
    let counted = |client: &TcpStream| take(client, take(client, 1)?[0]);
    let method = if login.is_some() { 2 } else { 0 };
    take(client, 1)?;
    if !counted(client)?.contains(&method) {
        return client.write_all(&[5, 0xff]).map(|()| false);
    }
    client.write_all(&[5, method])?;
    if let Some(login) = login {
        take(client, 1)?;
        let is_wrong = [counted(client)?, counted(client)?].join(&b':') != login.as_bytes();
        client.write_all(&[1, is_wrong.into()])?;
        if is_wrong {
            return Ok(false);
        }
    }
    take(client, 10)?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).map(|()| true)
}
