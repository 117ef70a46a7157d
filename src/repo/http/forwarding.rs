//! Plain HTTP through a proxy: the request goes to the proxy, with the whole URL in its first line.
//!
//! ureq would ask for a tunnel with CONNECT, which most proxies allow only to port 443.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ureq::Error;
use ureq::http::Uri;
use ureq::unversioned::transport::{Buffers, NextTimeout, Transport};

use super::without_credentials;

/// A connection to a proxy, for one request.
#[derive(Debug)]
pub(super) struct Forwarding {
    to_proxy: Box<dyn Transport>,
    /// `None` once the request's first line has been sent.
    additions: Option<Additions>,
}

#[derive(Debug)]
struct Additions {
    /// `http://HOST:PORT`, which goes before the path.
    origin: String,
    /// A whole header line, or nothing.
    authorization: String,
}

impl Forwarding {
    pub fn new(to_proxy: Box<dyn Transport>, url: &Uri, proxy: &ureq::Proxy) -> Self {
        let server = url.authority().map_or("", |authority| authority.as_str());
        let authorization = proxy.username().map(|name| {
            let password = proxy.password().unwrap_or_default();
            let token = BASE64_STANDARD.encode(format!("{name}:{password}"));
            format!("Proxy-Authorization: Basic {token}\r\n")
        });
        let additions = Some(Additions {
            origin: format!("http://{}", without_credentials(server)),
            authorization: authorization.unwrap_or_default(),
        });
        Self {
            to_proxy,
            additions,
        }
    }
}

impl Additions {
    /// `head` starts with a whole line, `METHOD /PATH HTTP/1.1`.
    fn put_into(&self, head: &[u8]) -> Option<Vec<u8>> {
        let (first_line, headers) = head.split_at(memchr::memchr(b'\n', head)? + 1);
        let (method, path_on) = first_line.split_at(memchr::memchr(b' ', first_line)? + 1);
        let origin = self.origin.as_bytes();
        let authorization = self.authorization.as_bytes();
        Some([method, origin, path_on, authorization, headers].concat())
    }
}

impl Transport for Forwarding {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.to_proxy.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let Some(additions) = self.additions.take() else {
            return self.to_proxy.transmit_output(amount, timeout);
        };
        let output = self.buffers().output();
        let room = output.len();
        let head = additions.put_into(&output[..amount]);
        for part in head.ok_or(Error::ConnectionFailed)?.chunks(room) {
            self.buffers().output()[..part.len()].copy_from_slice(part);
            self.to_proxy.transmit_output(part.len(), timeout)?;
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.to_proxy.await_input(timeout)
    }

    /// Keeps ureq from sending a second request, whose start could not be told from a body.
    fn is_open(&mut self) -> bool {
        false
    }
}
