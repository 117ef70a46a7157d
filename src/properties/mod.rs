//! Seeded property tests of the parsers. To fuzz:
//! `PROPTEST_CASES=1000000 PROPTEST_RNG_SEED=7 cargo test properties`.

#![cfg(test)]

mod code;
mod mutation;
mod owners;
mod pages;
mod words;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::claims::sidecar::Sidecar;
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::doc_drift::docowners::{self, DocOwners};
use crate::evidence::excerpt::{Dialect, Resource, Token};
use crate::evidence::location::Location;
use crate::quotes::ingest::{Ingest, Layout};
use crate::registry::Registry;
use crate::syntax::anchor::{Anchor, Document, Scheme};
use crate::syntax::codeowners::{CodeOwners, Forge};
use crate::syntax::json_edit::JsonText;
use crate::syntax::markdown::Page;
use crate::syntax::markup::Markup;
use crate::syntax::prose::{Occurrence, Searchable, figures, quotations, sentences};
use crate::syntax::yaml;
use crate::vault::format::{Fingerprint, Header};

const EVERYWHERE: &str =
    "\n¦\n¦\n\n¦\r\n¦\r¦ ¦ ¦  ¦\t¦é¦語¦\u{feff}¦\u{301}¦İ¦\"¦'¦\\¦#¦*¦[¦]¦a¦b/¦1¦.¦-¦:";
const YAML: &str = "entries:¦\n  - id: ¦\n    owner: ¦\n    sot_location: ¦\
    schema_version: ¦@x¦&a ¦*a¦<<: ¦{¦}¦,¦|¦>¦---¦? ¦!x ¦- ";
const MARKDOWN: &str = "---\n¦> ¦Raw: ¦Status: ¦## Quotes\n¦\
    - **Source extract (verbatim):** ¦“¦”¦「¦」¦…¦(¦)¦](¦[^a]¦[[¦]]¦`¦```¦|¦\n|-|\n¦<¦>¦\
    <br>¦<a href=x>¦</a>¦9h¦45m¦<!--¦&amp;¦$¦%¦,000¦−¦2026-01-02¦May ¦ million¦e5¦x¦３¦%%¦\
    -\n¦\u{ad}¦\u{a0}¦250¦٣¦ ^id¦-->";
const RST: &str = "\n.. ¦\n   ¦::¦:: ¦_¦__ ¦`¦``¦:ref:¦:doc:`¦:class:`~¦ <¦>¦|¦| ¦\n====\n¦\
    \n== ==\n¦\n+--+\n¦- ¦(¦ (*¦:name: ¦toctree¦image¦class¦list-table¦deprecated¦https://¦>>>";
const ASCIIDOC: &str = "\n== ¦ ==¦\n----\n¦\n////\n¦\n|===\n¦\n--\n¦```¦|¦`¦+¦$$¦<<¦>>¦[[¦]]¦[#¦\
    [id=¦,¦xref:¦link:¦image::¦pass:[¦\ninclude::¦\nifdef::¦\nendif::[]¦[]\n¦\n:a: ¦{a}¦https://¦\
    \n[source]\n¦ id=\"¦\u{a0}";
const RULES: &str = "**¦/¦!¦@team¦^¦[Section]¦{¦}¦?¦..¦docs/a.md";
const REFERENCES: &str = "repo://¦#L¦-L¦%¦%2F¦0¦99999999999999999999¦sha256:¦\
    repo-lines-v1:¦repo-file-v1:¦git:¦content:¦ raw:¦@¦+¦0123456789abcdef¦::¦..";

/// Text made of the pieces that mean something in a format, so that random input gets past its
/// first character.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    let pieces: Vec<&str> = pieces.split('¦').chain(EVERYWHERE.split('¦')).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

pub fn seeded() -> ProptestConfig {
    let given = ProptestConfig::default();
    let rng_seed = if given.rng_seed == RngSeed::Random {
        RngSeed::Fixed(1)
    } else {
        given.rng_seed
    };
    ProptestConfig {
        rng_seed,
        failure_persistence: None,
        ..given
    }
}

fn source(text: &str) -> Source {
    Source::decode("input", text.as_bytes())
}

fn ingest(text: &str) -> Ingest {
    Ingest::parse(RepoPath::known("a.ingest.md"), Page::parse(source(text)))
}

fn assert_parts_lie_in(text: &str, markup: Markup) {
    let source = source(text);
    let parts = markup.parts(&source);
    let mut spans = [parts.comments, parts.optional].concat();
    spans.extend(parts.links.into_iter().map(|link| link.span));
    spans.extend(parts.anchors.into_iter().map(|anchor| anchor.span));
    for passage in parts.passages {
        for inner in passage.code.into_iter().chain(passage.linked) {
            assert!(passage.span.start <= inner.start && inner.end <= passage.span.end);
            spans.push(inner);
        }
        spans.push(passage.span);
    }
    for span in spans {
        assert!(source.text.get(span).is_some());
    }
}

/// Reading each of these takes a moment. In quadratic time it would take minutes.
#[test]
fn a_long_run_of_one_mark_is_read_in_linear_time() {
    for (markup, pieces) in [(Markup::Rst, RST), (Markup::AsciiDoc, ASCIIDOC)] {
        for piece in pieces.split('¦') {
            for unit in [piece.to_owned(), format!(" {piece}a")] {
                let started = std::time::Instant::now();
                markup.parts(&source(&format!("a{}", unit.repeat(20_000))));
                assert!(started.elapsed().as_secs() < 5, "{markup:?}: {unit:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_parts_of_restructured_text_have_a_place(text in soup(RST)) {
        assert_parts_lie_in(&text, Markup::Rst);
    }

    #[test]
    fn the_parts_of_asciidoc_have_a_place(text in soup(ASCIIDOC)) {
        assert_parts_lie_in(&text, Markup::AsciiDoc);
    }

    #[test]
    fn a_registry_is_read_or_refused_with_a_finding(text in soup(YAML)) {
        match Registry::parse(source(&text)) {
            Ok(registry) => {
                for finding in registry.violations() {
                    prop_assert!(!finding.detail.is_empty());
                }
            }
            Err(invalid) => prop_assert!(!invalid.0.is_empty()),
        }
    }

    #[test]
    fn any_text_written_to_yaml_reads_back(text in prop_oneof![soup(YAML), any::<String>()]) {
        let root = yaml::parse(&format!("key: {}\nnext: 1\n", yaml::scalar(&text))).root.unwrap();
        prop_assert_eq!(root.get("key").and_then(yaml::Node::text), Some(text.as_str()));
        prop_assert_eq!(root.pairs().len(), 2);
    }

    #[test]
    fn rules_point_into_their_file(text in soup(RULES), forge in 0..Forge::ALL.len()) {
        let file = DocOwners::parse(source(&text));
        for word in file.rules.iter().flat_map(|rule| rule.code.iter().chain([&rule.doc])) {
            prop_assert!(file.source.text.get(word.span.clone()).is_some());
        }
        let owners = CodeOwners::parse(source(&text), Forge::ALL[forge]);
        let found = owners.owners_of(&RepoPath::known("b/a"), false);
        prop_assert!(found.iter().all(|owner| text.contains(owner.trim_start_matches('@'))));
    }

    #[test]
    fn a_quoted_doc_name_reads_back(name in "[a-z][a-z #é]{0,12}[a-z]") {
        let file = DocOwners::parse(source(&format!("{} src/\n", docowners::quoted(&name))));
        prop_assert_eq!(&file.rules[0].doc.text, &name);
    }

    #[test]
    fn everything_found_in_prose_has_a_place(text in soup(MARKDOWN)) {
        let page = Page::parse(source(&text));
        for block in &page.blocks {
            let quoted = quotations::in_block(block, quotations::Marks::DoubleOrSingle);
            let figures = figures::in_prose(&block.text).into_iter().map(|figure| figure.span);
            let words = quoted.iter().map(|quotation| quotation.inner.clone());
            for span in figures.chain(words).chain(sentences::split(block, &quoted)) {
                prop_assert!(block.text.get(span.clone()).is_some());
                prop_assert!(page.place(block, &span).line >= 1);
            }
        }
        let header = Header::of(&page);
        for link in header.raw_links(&page) {
            prop_assert!(page.source.text.get(link.span).is_some());
        }
        for line in page.elements.iter().flat_map(|element| page.visible_lines(element)) {
            prop_assert!(page.source.text.get(line.text_start..line.text_end()).is_some());
        }
    }

    #[test]
    fn adding_an_extract_keeps_the_others(text in soup(MARKDOWN)) {
        let before = ingest(&format!("# A\n\n## Quotes\n\n{text}"));
        if let Some(after) = before.with_extract("plain new words", "page 2", Layout::List) {
            prop_assert!(after.contains("plain new words"));
            prop_assert!(ingest(&after).extracts.len() >= before.extracts.len());
        }
    }

    #[test]
    fn a_source_holds_itself_and_nothing_invented(text in soup(MARKDOWN)) {
        let searchable = Searchable::new(&format!("some plain words\n\n{text}"));
        prop_assert!(searchable.find("some plain words") == Occurrence::Whole);
        let invented = format!("invented {text}");
        prop_assert!(searchable.find(&invented) == Occurrence::Absent);
        let nearest = searchable.nearest("plain words");
        prop_assert!(nearest.is_some_and(|passage| passage.shared_words >= 2));
    }

    #[test]
    fn references_that_parse_can_be_written_again(text in soup(REFERENCES)) {
        if let Ok(resource) = Resource::parse(&format!("repo://{text}"), Dialect::Sot) {
            prop_assert_eq!(Resource::parse(&resource.to_string(), Dialect::Sot), Ok(resource));
        }
        if let Some(token) = Token::parse(&text) {
            prop_assert_eq!(Token::parse(&token.to_string()), Some(token));
        }
        if let Ok(fingerprint) = Fingerprint::parse(&text) {
            prop_assert!(!fingerprint.short().is_empty());
        }
        if let Location::Path(path) = Location::parse(&text, |_| false) {
            prop_assert!(path.split('/').all(|step| step != ".."));
        }
        prop_assert!(Sidecar::parse(&text).is_err());
    }

    #[test]
    fn a_selected_part_lies_in_its_file(text in soup(YAML), extension in "md|yaml|toml|json|py") {
        let path = RepoPath::known(&format!("file.{extension}"));
        let document = Document::new(path, text.as_bytes());
        if let Ok(found) = document.select(&Anchor::parse("a"), Scheme::First) {
            prop_assert!(found.lines.first >= 1 && found.lines.first <= document.lines.count());
        }
    }

    #[test]
    fn a_json_edit_can_be_undone(
        keys in prop::collection::btree_map(any::<String>(), any::<i32>(), 1..4),
        pretty: bool,
    ) {
        let value = json!({ "a": keys });
        let original = if pretty { format!("{value:#}") } else { value.to_string() };
        let mut text = JsonText(original.clone());
        text.append(&["a"], Some("an added key"), &json!([1])).unwrap();
        prop_assert_eq!(&text.value().unwrap()["a"]["an added key"], &json!([1]));
        text.remove(&["a", "an added key"]).unwrap();
        prop_assert_eq!(text.0, original);
    }
}
