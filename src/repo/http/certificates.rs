//! Whom to trust: what the system does, or else what `SSL_CERT_FILE` and `SSL_CERT_DIR` name. A
//! company's proxy, mirror or Qdrant is often known only there.

use std::sync::Arc;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::Failure;
use crate::repo::env;

const VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "SSL_CERT_DIR"];

pub(super) fn tls_config() -> Result<TlsConfig, Failure> {
    #[allow(
        deprecated,
        reason = "ring needs only a C compiler to build, which its successor does not"
    )]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    Ok(TlsConfig::builder()
        .root_certs(roots()?)
        .unversioned_rustls_crypto_provider(crypto)
        .build())
}

fn roots() -> Result<RootCerts, Failure> {
    let found = rustls_native_certs::load_native_certs();
    for error in &found.errors {
        log::debug!("certificates: {error}");
    }
    if !found.certs.is_empty() {
        let certificates = found.certs.iter();
        let roots = certificates.map(|der| Certificate::from_der(der).to_owned());
        return Ok(roots.into());
    }
    let mut named = VARIABLES.into_iter();
    // A bare container has no certificates, and gets Mozilla's, which are built in. But someone
    // who chose whom to trust must not be given others.
    let Some(variable) = named.find(|name| env::variable(name).is_some()) else {
        return Ok(RootCerts::WebPki);
    };
    let mut cause = format!("{variable} leads to no certificate");
    if let Some(error) = found.errors.first() {
        cause += &format!(": {error}");
    }
    Err(Failure::new(cause).step(format!(
        "point {variable} at certificates in PEM form, or unset it"
    )))
}
