//! The folders that the client has open, which the protocol calls roots.
//!
//! They are asked for at each call, so a change counts whether or not the client announces it.

// Revision 2026-07-28 deprecates roots, but hosts that start a server elsewhere offer nothing else.
#![expect(deprecated)]

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult,
};
use rmcp::service::{Peer, RequestContext};

use crate::core::path::name_from_bytes;
use crate::repo::disk;

const WAIT: Duration = Duration::from_secs(2);
/// For a client that did not answer last time, so that it does not slow every call.
const SHORT_WAIT: Duration = Duration::from_millis(200);
/// Our name for the question, under which the client sends its answer.
const QUESTION: &str = "roots";

pub enum Roots {
    Known(Vec<PathBuf>),
    /// The reply that makes the client repeat its call, with its roots.
    Ask(InputRequiredResult),
}

#[derive(Default)]
pub struct Client(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    /// Its last answer, for when it gives none.
    folders: Vec<PathBuf>,
    is_silent: bool,
}

impl Client {
    pub async fn roots(
        &self,
        call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Roots {
        let capabilities = context.client_capabilities();
        if capabilities.is_none_or(|offered| offered.roots.is_none()) {
            return Roots::Known(Vec::new());
        }
        // Revisions without a handshake also forbid a server to send requests.
        let revision = context.protocol_version();
        if revision.is_some_and(|revision| !revision.has_initialize()) {
            return sent_with(call);
        }
        Roots::Known(self.request(&context.peer).await)
    }

    /// For `notifications/roots/list_changed`.
    pub fn forget(&self) {
        *self.remembered() = Remembered::default();
    }

    async fn request(&self, peer: &Peer<RoleServer>) -> Vec<PathBuf> {
        let is_silent = self.remembered().is_silent;
        let wait = if is_silent { SHORT_WAIT } else { WAIT };
        let reply = tokio::time::timeout(wait, peer.list_roots()).await;
        let mut remembered = self.remembered();
        remembered.is_silent = reply.is_err();
        match reply {
            Ok(Ok(listed)) => remembered.folders = folders(&listed),
            Ok(Err(cause)) => log::debug!("the client did not list its roots: {cause}"),
            Err(_) => log::debug!("the client did not list its roots in time"),
        }
        remembered.folders.clone()
    }

    fn remembered(&self) -> MutexGuard<'_, Remembered> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn sent_with(call: &CallToolRequestParams) -> Roots {
    if call.input_responses.is_none() && call.request_state.is_none() {
        let request = InputRequest::ListRoots(ListRootsRequest::default());
        let requests = [(QUESTION.to_owned(), request)].into();
        // The client echoes the state, so one that leaves the question open is not asked again.
        let state = QUESTION.to_owned();
        return Roots::Ask(InputRequiredResult::new(Some(requests), Some(state)));
    }
    let reply = call
        .input_responses
        .as_ref()
        .and_then(|all| all.get(QUESTION));
    match reply.cloned().map(serde_json::from_value) {
        Some(Ok(listed)) => Roots::Known(folders(&listed)),
        _ => Roots::Known(Vec::new()),
    }
}

fn folders(listed: &ListRootsResult) -> Vec<PathBuf> {
    let uris = listed.roots.iter().map(|root| &root.uri);
    let paths = uris.filter_map(|uri| local_path(uri, cfg!(windows)));
    paths.map(|path| disk::os_name(&path).into()).collect()
}

/// The path in a `file:` URI. `None` for another scheme, and for a host that this system's paths
/// cannot name.
fn local_path(uri: &str, on_windows: bool) -> Option<String> {
    let (scheme, rest) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }
    let bytes: Vec<u8> = percent_decode_str(rest).collect();
    let rest = name_from_bytes(&bytes);
    let (host, path) = match rest.strip_prefix("//") {
        // Some clients write `file://C:\work`, with the drive in the place of the host.
        Some(path) if on_windows && starts_with_drive(path) => return Some(path.to_owned()),
        Some(after) => after.split_at(after.find('/')?),
        None => ("", &*rest),
    };
    if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") {
        return on_windows.then(|| format!("//{host}{path}"));
    }
    let from_top = path.strip_prefix('/')?;
    let has_drive = on_windows && starts_with_drive(from_top);
    Some(if has_drive { from_top } else { path }.to_owned())
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::local_path;

    #[test]
    fn a_file_uri_gives_a_path_on_unix() {
        for (uri, path) in [
            ("file:///my%20work/caf%C3%A9", Some("/my work/café")),
            ("FILE://localhost/work", Some("/work")),
            ("file:/100%25", Some("/100%")),
            ("file:///c:/work", Some("/c:/work")),
            ("file://server/share", None),
            ("vscode-remote://box/work", None),
            ("file:work", None),
            ("file://", None),
        ] {
            assert_eq!(local_path(uri, false).as_deref(), path, "{uri}");
        }
    }

    #[test]
    fn a_file_uri_gives_a_path_on_windows() {
        for (uri, path) in [
            ("file:///C:/my%20work", "C:/my work"),
            ("file:///c%3A/work", "c:/work"),
            (r"file://C:\work", r"C:\work"),
            ("file://server/share/work", "//server/share/work"),
        ] {
            assert_eq!(local_path(uri, true).as_deref(), Some(path), "{uri}");
        }
    }
}
