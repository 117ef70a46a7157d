//! CODEOWNERS, in the dialect of each forge.

use proptest::prelude::*;
use proptest::sample::select;

use super::mutation::mutated;
use super::{seeded, source};
use crate::core::path::RepoPath;
use crate::syntax::codeowners::{
    BlockKind, BlockName, CodeOwners, Forge, NewBlock, NewLine, spelling,
};

const SAMPLE: &str = "\
# Everything else
* @shop/all
/cart/**/*.py @shop/web web@shop.example # inline
docs/a\\ b.md @@writers
^[Tax][2] @shop/money
/cart/tax/
!/cart/tax/old.py
cart/(?!tax).*\\\\.py @shop/web
@@@writers @ann @bo
# sot:begin entries
/api/ @shop/api
# sot:end
";
const PATHS: [&str; 4] = ["cart/a.py", "cart/tax/old.py", "docs/a b.md", "api/b"];

fn file() -> impl Strategy<Value = (String, Forge)> {
    let text = mutated(vec![("CODEOWNERS", SAMPLE)]).prop_map(|(_, text)| text);
    (text, select(Forge::ALL.to_vec()))
}

fn owners(text: &str, forge: Forge) -> [String; 4] {
    let file = CodeOwners::parse(source(text), forge);
    PATHS.map(|path| file.owners_of(&RepoPath::known(path), false).join(" "))
}

fn block_for_cart(forge: Forge) -> NewBlock {
    NewBlock {
        name: BlockName {
            kind: BlockKind::Entries,
            project: RepoPath::root(),
        },
        lines: vec![NewLine::Rule {
            pattern: spelling::folder_pattern(&RepoPath::known("cart"), forge),
            owners: vec!["@cart".into()],
        }],
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn owners_are_the_same_with_either_line_end((text, forge) in file()) {
        let text = text.replace('\r', "");
        prop_assert_eq!(owners(&text.replace('\n', "\r\n"), forge), owners(&text, forge));
    }

    #[test]
    fn a_block_that_was_just_written_is_up_to_date((text, forge) in file()) {
        let block = block_for_cart(forge);
        let before = CodeOwners::parse(source(&text), forge);
        if let Some(written) = before.with_block(&block) {
            let after = before.reread(written.clone());
            prop_assert_eq!(after.blocks_named(&block.name).count(), 1, "{}", written);
            prop_assert!(after.staleness(&block).is_none(), "{written}");
        }
    }

    #[test]
    fn the_pattern_of_a_file_matches_it_alone(
        name in r"a[a-c #!*?\[\]\\.+(){}^$|@é]{0,6}a",
        forge in select(Forge::ALL.to_vec()),
    ) {
        let path = RepoPath::known(&name);
        let rule = format!("{} @ann\n", spelling::file_pattern(&path, forge));
        let file = CodeOwners::parse(source(&rule), forge);
        prop_assert_eq!(file.owners_of(&path, false), ["@ann"], "{}", rule);
        let other = RepoPath::known(&format!("{name}a"));
        prop_assert!(file.owners_of(&other, false).is_empty(), "{rule}");
    }
}
