//! Certificates, proxies and the limits of servers.
