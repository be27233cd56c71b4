//! One HTTP/1.1 request, read from a client and written to the server.

use std::io::{self, Read};

/// A request that reached the proxy.
#[derive(Debug, Clone)]
pub struct Request {
    /// `GET`, `PATCH`, …
    pub method: String,
    /// The path and query.
    pub target: String,
    pub body: String,
    headers: Vec<(String, String)>,
}

impl Request {
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
    }

    /// A query parameter, still percent-encoded.
    pub fn query(&self, name: &str) -> Option<&str> {
        let (_, query) = self.target.split_once('?')?;
        let mut pairs = query.split('&');
        pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter();
        let (_, value) = headers.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// Whether it asks to change something. Reviews such as "who am I" store nothing.
    pub fn is_write(&self) -> bool {
        let is_review = ["/apis/authentication.k8s.io/", "/apis/authorization.k8s.io/"]
            .iter()
            .any(|group| self.target.starts_with(group));
        !is_review && !matches!(&*self.method, "GET" | "HEAD")
    }

    /// A watch, a followed log, or an upgrade to WebSocket.
    pub fn is_stream(&self) -> bool {
        let is_set = |name| matches!(self.query(name), Some("true" | "1"));
        is_set("watch") || is_set("follow") || self.header("upgrade").is_some()
    }

    /// Bodies must be text with a `Content-Length`, which is how the plugins send them.
    pub(super) fn read(client: &mut impl Read) -> io::Result<Self> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            let mut byte = [0];
            client.read_exact(&mut byte)?;
            head.extend(byte);
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head).map_err(io::Error::other)?;
        let header =
            |h: &httparse::Header| (h.name.into(), String::from_utf8_lossy(h.value).into());
        let mut request = Self {
            method: parsed.method.unwrap_or_default().into(),
            target: parsed.path.unwrap_or_default().into(),
            headers: parsed.headers.iter().map(header).collect(),
            body: String::new(),
        };
        assert!(
            request.header("transfer-encoding").is_none(),
            "the proxy does not read chunked requests: {request:?}"
        );
        let length = request.header("content-length").unwrap_or("0").parse();
        let mut body = vec![0; length.map_err(io::Error::other)?];
        client.read_exact(&mut body)?;
        request.body = String::from_utf8(body).expect("the proxy reads only text bodies");
        Ok(request)
    }

    pub(super) fn limit_page(&mut self, items: usize) {
        let asked = self.query("limit").and_then(|n| n.parse::<usize>().ok());
        if let Some(asked) = asked.filter(|&asked| asked > items) {
            let (old, new) = (format!("limit={asked}"), format!("limit={items}"));
            self.target = self.target.replacen(&old, &new, 1);
        }
    }

    /// The bytes for the server: our credentials, and one request per connection.
    pub(super) fn encode(&self, token: Option<&str>) -> String {
        let mut text = format!("{} {} HTTP/1.1\r\n", self.method, self.target);
        for (name, value) in &self.headers {
            if !matches!(&*name.to_lowercase(), "authorization" | "connection") {
                text += &format!("{name}: {value}\r\n");
            }
        }
        if let Some(token) = token {
            text += &format!("Authorization: Bearer {token}\r\n");
        }
        let connection = self.header("upgrade").map_or("close", |_| "Upgrade");
        text + &format!("Connection: {connection}\r\n\r\n{}", self.body)
    }
}
