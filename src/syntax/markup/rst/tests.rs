use super::parts;
use crate::syntax::markup::{LinkKind, PassageKind};

fn code(text: &str) -> Vec<&str> {
    let spans = parts(text)
        .passages
        .into_iter()
        .flat_map(|passage| passage.code);
    spans.map(|span| &text[span]).collect()
}

fn passages(text: &str) -> Vec<(PassageKind, &str)> {
    let passages = parts(text).passages.into_iter();
    passages
        .map(|passage| (passage.kind, &text[passage.span]))
        .collect()
}

#[test]
fn literals_and_roles_that_name_code_are_code() {
    let text = "Sée ``a`b``, `c`, :py:class:`~.d.E`, :meth:`the\r\none <f.g>`, :file:`.env`,\r\n\
        :setting:`H`, but not :term:`i`, :external:func:`j`, `k`_ or :ref:`l`.";
    assert_eq!(code(text), ["a`b", "c", "d.E", "f.g", ".env", "H"]);
}

#[test]
fn an_object_directive_gives_the_name_alone() {
    let text = ".. class:: A(b)\n\n\t.. method:: run(c: int)\n\n.. c:function:: int *open(void)\n\
        .. c:type:: void (*on_exit)(int)\n.. option:: -a, --all=WHEN\n.. setting:: DEPTH\n\
        .. only:: html\n.. autosummary::\n   :toctree: x\n\n   ~m.f\n";
    assert_eq!(
        code(text),
        ["A", "run", "open", "on_exit", "--all", "DEPTH", "m.f"]
    );
}

#[test]
fn blocks_are_told_apart() {
    let text = "===\nTop\n===\n\nSub\n===\n\n- one\n  more::\n\n    $ run\n\n- two\n\n\
        .. code-block:: Python\n   :linenos:\n\n   x = `1`\n\n.. sot:ignore a\n\nEnd";
    let expected = [
        (PassageKind::Heading(1), "Top"),
        (PassageKind::Heading(2), "Sub"),
        (PassageKind::ListItem, "one\n  more::"),
        (PassageKind::Code(String::new()), "$ run"),
        (PassageKind::ListItem, "two"),
        (PassageKind::Code("python".into()), "x = `1`"),
        (PassageKind::Paragraph, "End"),
    ];
    assert_eq!(passages(text), expected);
    assert_eq!(&text[parts(text).comments[0].clone()], ".. sot:ignore a");
}

#[test]
fn each_kind_of_table_has_rows() {
    let grid = "+---+\n| a |\n+===+\n| b |\n| c |\n+---+\n";
    let simple = "== ==\na  b\n== ==\nc  d\n   e\n== ==\n";
    let list = ".. list-table::\n   :header-rows: 1\n\n   * - a\n     - b\n   * - c\n     - d\n";
    for table in [grid, simple, list] {
        let text = format!("{table}\nEnd");
        let kinds: Vec<_> = passages(&text).into_iter().map(|(kind, _)| kind).collect();
        let expected = [
            PassageKind::HeaderRow,
            PassageKind::Row,
            PassageKind::Paragraph,
        ];
        assert_eq!(kinds, expected, "{table}");
    }
}

#[test]
fn the_body_of_a_version_note_is_about_the_past() {
    let text = "Now\n\n.. deprecated:: 2.0\n   Use ``b``.\n\n   More.\n\nNow";
    let passages = parts(text).passages;
    let past: Vec<bool> = passages.iter().map(|p| p.is_about_the_past).collect();
    assert_eq!(past, [false, true, true, false]);
}

#[test]
fn links_are_found_and_built_output_is_left_out() {
    let text = "\
        :doc:`T <a>` :ref:`b\nc` :ref:`!no` `x <d.rst>`_ `y <e.html>`__ (https://f.g/h).\n\n\
        .. _i: j.md\n.. |k| image:: l.png\n.. toctree::\n   :glob:\n\n   self\n   M <m>\n";
    let links = parts(text).links;
    let found: Vec<_> = links
        .iter()
        .map(|link| (link.kind, &*link.target))
        .collect();
    let expected = [
        (LinkKind::SphinxDoc, "a"),
        (LinkKind::SphinxLabel, "b c"),
        (LinkKind::Url, "d.rst"),
        (LinkKind::Url, "https://f.g/h"),
        (LinkKind::Url, "j.md"),
        (LinkKind::RstFile, "l.png"),
        (LinkKind::SphinxDoc, "m"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn anchors_are_labels_and_titles_as_shown() {
    let anchors = parts(".. _a-b:\n.. _`c: d`:\n\nThe :mod:`e` *of* ``f``\n-----\n").anchors;
    let texts: Vec<&str> = anchors.iter().map(|anchor| &*anchor.text).collect();
    assert_eq!(texts, ["a-b", "c: d", "The e of f"]);
}
