use super::parts;
use crate::syntax::markup::{Attribute, LinkKind, PassageKind};

fn passages(text: &str) -> Vec<(PassageKind, &str)> {
    let passages = parts(text).passages.into_iter();
    passages
        .map(|passage| (passage.kind, &text[passage.span]))
        .collect()
}

fn targets(text: &str) -> Vec<String> {
    parts(text)
        .links
        .into_iter()
        .map(|link| link.target)
        .collect()
}

#[test]
fn monospace_is_code() {
    let text = "Sée `a`, ``b``s, `+{c}+`, \"`quoted`\", C++ and `*d*`, not `<<e>>` or `old' text`.";
    let spans = parts(text).passages.remove(0).code.into_iter();
    let code: Vec<&str> = spans.map(|span| &text[span]).collect();
    assert_eq!(code, ["a", "b", "{c}", "d"]);
}

#[test]
fn blocks_are_told_apart() {
    let text = "= Top\n:a: b\n\nOlder\n-----\n\n* one\nmore\n** two\n+\n[source,Ruby]\n----\nx\n\n\
        y\n----\n\n $ run\n\n====\nterm::\n  text\n====\n// sot:ignore a\n////\nb\n////\n\
        |===\n|A |B\n\n|c\n|d\n\n|e |f\n|g |h\n|===\nEnd";
    let expected = [
        (PassageKind::Heading(1), "Top"),
        (PassageKind::Heading(2), "Older"),
        (PassageKind::ListItem, "one\nmore"),
        (PassageKind::ListItem, "two"),
        (PassageKind::Code("ruby".into()), "x\n\ny"),
        (PassageKind::Code(String::new()), "$ run"),
        (PassageKind::Paragraph, "term::\n  text"),
        (PassageKind::HeaderRow, "|A |B"),
        (PassageKind::Row, "|c\n|d"),
        (PassageKind::Row, "|e |f"),
        (PassageKind::Row, "|g |h"),
        (PassageKind::Paragraph, "End"),
    ];
    assert_eq!(passages(text), expected);
    assert_eq!(parts(text).comments.len(), 2);
}

#[test]
fn each_kind_of_link_is_found() {
    let text = "<<a,A>> xref:b.adoc#c[B] link:++d.md++[D] https://e.f/g[G] image:h.png[]\n\n\
        ----\ninclude::i.rb[tag=x]\n----\n";
    let kinds: Vec<LinkKind> = parts(text).links.iter().map(|link| link.kind).collect();
    let expected = [
        LinkKind::CrossReference,
        LinkKind::CrossReference,
        LinkKind::Url,
        LinkKind::Url,
        LinkKind::AsciiDocImage,
        LinkKind::AsciiDocInclude,
    ];
    assert_eq!(kinds, expected);
    assert_eq!(
        targets(text),
        ["a", "b.adoc#c", "d.md", "https://e.f/g", "h.png", "i.rb"]
    );
}

#[test]
fn what_only_shows_a_link_is_none() {
    let text = "\\<<a>> \\xref:b[] `+<<c>>+` +xref:d[]+ pass:[<<e>>] 1 << 2 >> 3 link:f.html[]\n\n\
        ----\n<<g>>\n\\include::h[]\n----\n////\ninclude::i[]\n////\n// <<j>>\n\n  <<k>>";
    assert_eq!(targets(text), [""; 0]);
}

#[test]
fn each_way_to_write_an_id_is_an_anchor() {
    let text = "[[a,Name]]\n== The `b` [[c]]\n\n[source#d.role]\n----\n----\n[id=\"e\"]\n\
        [#f]#x# anchor:g[] [[[h]]]\n\n++++\n<a name=\"i\">\n++++";
    let anchors = parts(text).anchors;
    let texts: Vec<&str> = anchors.iter().map(|anchor| &*anchor.text).collect();
    assert_eq!(
        texts,
        ["a", "Name", "The b", "c", "d", "e", "f", "g", "h", "i"]
    );
}

#[test]
fn an_attribute_is_known_only_if_it_is_set_once_and_always() {
    let text = ":a: 1\n:b: 1\n:b: 2\nifdef::x[:c: 1]\nifdef::x[]\n:d: 1\nendif::[]\n";
    let found = parts(text);
    assert_eq!(found.attributes["a"], Attribute::Is("1".into()));
    for name in ["b", "c", "d"] {
        assert_eq!(found.attributes[name], Attribute::Varies);
    }
    assert_eq!(found.optional.len(), 2);
}
