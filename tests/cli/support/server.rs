//! A small HTTP server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// Who signed the certificate of [`serve_tls`].
pub const AUTHORITY: &str = include_str!("tls/authority.pem");
const CERTIFICATE_AND_KEY: &[u8] = include_bytes!("tls/loopback.pem");

pub struct Request {
    pub method: String,
    pub target: String,
    pub head: String,
    pub body: Vec<u8>,
}

/// Serves until the test program ends, and gives the base URL.
pub fn serve(answer: impl Fn(&Request) -> (u16, String) + Send + Sync + 'static) -> String {
    let address = listen(move |mut stream| {
        let (status, body) = answer(&read(&mut stream)?);
        respond(&mut stream, status, "", &body)
    });
    format!("http://{address}")
}

/// The same over TLS.
pub fn serve_tls(answer: impl Fn(&Request) -> (u16, String) + Send + Sync + 'static) -> String {
    #[allow(deprecated, reason = "it is the provider that sot is built with")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let certificate = CertificateDer::from_pem_slice(CERTIFICATE_AND_KEY).unwrap();
    let key = PrivateKeyDer::from_pem_slice(CERTIFICATE_AND_KEY).unwrap();
    let config = ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    let config = Arc::new(config.unwrap());
    let address = listen(move |stream| {
        let connection = ServerConnection::new(Arc::clone(&config)).ok()?;
        let mut stream = StreamOwned::new(connection, stream);
        let (status, body) = answer(&read(&mut stream)?);
        respond(&mut stream, status, "", &body)
    });
    format!("https://{address}")
}

/// Hands each connection to `talk`, on a thread of its own, and gives `HOST:PORT`.
pub fn listen(talk: impl Fn(TcpStream) -> Option<()> + Send + Sync + 'static) -> String {
    let (listener, talk) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(talk));
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let talk = Arc::clone(&talk);
            std::thread::spawn(move || talk(stream));
        }
    });
    address
}

/// `headers` are whole lines.
pub fn respond(stream: &mut impl Write, status: u16, headers: &str, body: &str) -> Option<()> {
    let length = body.len();
    let head = format!("HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n");
    let whole = format!("{head}{headers}\r\n{body}");
    stream.write_all(whole.as_bytes()).ok()
}

pub fn read(stream: &mut impl Read) -> Option<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = head
        .to_lowercase()
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    let mut words = head.split(' ').map(str::to_owned);
    Some(Request {
        method: words.next()?,
        target: words.next()?,
        body,
        head: head.clone(),
    })
}
