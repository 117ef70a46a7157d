//! What is written on one line: commands, URLs and the names of Backstage entities.

use proptest::prelude::*;

use super::{seeded, soup};
use crate::backstage::EntityRef;
use crate::core::wording::shell_word;
use crate::repo::fetch::{Remote, without_credentials};
use crate::repo::project::remote::remote_address;
use crate::syntax::shell;

const SHELL: &str = "cd ¦make¦ && ¦|¦;¦&¦$(¦)¦(¦`¦${¦}¦<<¦>¦2>&1¦A=1 ¦if ¦case ¦f()";
const URL: &str = "https://¦ssh://¦file://¦git@¦@¦/¦::¦--upload-pack=¦[::1]¦.git¦%2F¦?¦ext";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_quoted_argument_starts_no_program(text in soup(SHELL)) {
        // Whatever it makes of the bare text, it must come to an end.
        shell::programs(&text);
        let programs = shell::programs(&format!("make {}", shell_word(&text))).unwrap();
        prop_assert!(programs.iter().all(|program| program.name == "make"));
    }

    #[test]
    fn an_address_is_never_an_option(
        url in soup(URL).prop_map(|text| text.replace(char::is_control, "")),
        git_ref in "[-+a:/.^ ]{0,4}",
    ) {
        if Remote::new(&url, Some(&git_ref)).is_ok() {
            prop_assert!(!url.starts_with('-') && !url.starts_with("ext::"));
            prop_assert!(!git_ref.starts_with(['-', '+']) && !git_ref.contains(':'));
        }
        if let Some((host, path)) = remote_address(&url) {
            prop_assert!(!host.contains('@') && !path.starts_with('/'));
        }
    }

    #[test]
    fn a_password_is_never_shown(password in "[a-z@:%é]{0,6}", path in soup(URL)) {
        let shown = without_credentials(&format!("https://ann:{password}@a.example/{path}"));
        prop_assert_eq!(shown, format!("https://a.example/{path}"));
    }

    #[test]
    fn an_entity_reference_reads_back(text in "[aB:/é.-]{0,8}") {
        if let Some(reference) = EntityRef::parse(&text, "component", "default") {
            let written = reference.to_string();
            prop_assert!(EntityRef::parse(&written, "api", "other") == Some(reference));
        }
    }
}
