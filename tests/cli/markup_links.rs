//! Links in reStructuredText and AsciiDoc. A line has the word "gone" if it must be reported.

use crate::support::*;

const CONF: (&str, &str) = ("docs/conf.py", "project = 'Shop'\n");
const COMPONENT: (&str, &str) = ("docs/antora.yml", "name: shop\n");

#[track_caller]
fn assert_reports_what_is_gone(files: &[(&str, &str)]) {
    let repo = Repo::new();
    let mut expected = Vec::new();
    for (name, text) in files {
        repo.write(name, text);
        for (index, line) in text.lines().enumerate() {
            if line.contains("gone") {
                expected.push(format!("{name}:{}", index + 1));
            }
        }
    }
    let verdict = repo.commit().json("verify refs");
    let mut reported = Vec::new();
    for finding in verdict["warnings"].as_array().unwrap() {
        if finding["check"] != "link-broken" {
            continue;
        }
        let file = finding["file"].as_str().unwrap();
        reported.push(format!("{file}:{}", finding["line"]));
    }
    reported.sort();
    expected.sort();
    assert_eq!(reported, expected, "{verdict:#}");
}

#[test]
fn sphinx_follows_documents_labels_and_files() {
    let index = "\
.. toctree::
   :glob:

   guide/start
   Notes <notes>
   guide/*
   genindex
   Old <gone>

:doc:`/guide/start`, :doc:`other:page`, :ref:`The  Start`, :ref:`in-docstring`, :ref:`search`
:doc:`guide/gone`
:ref:`Title <gone>`
:download:`gone.zip`

.. include:: <isonum.txt>
.. literalinclude:: ../shop.py
.. literalinclude:: ../gone.py
.. image:: logo.*
.. image:: gone.*
.. include:: built/table.rst
";
    assert_reports_what_is_gone(&[
        CONF,
        (".gitignore", "built/\n"),
        ("shop.py", "'''\n.. _in-docstring:\n'''\n"),
        ("docs/index.rst", index),
        ("docs/notes.md", "# Notes\n"),
        ("docs/logo.svg", ""),
        (
            "docs/guide/start.rst",
            ".. _the start:\n\n:doc:`../index`\n\n.. image:: /logo.svg\n",
        ),
    ]);
}

#[test]
fn an_included_page_is_followed_from_the_one_that_includes_it() {
    assert_reports_what_is_gone(&[
        CONF,
        ("docs/index.rst", ".. include:: ../NEWS.rst\n"),
        ("NEWS.rst", ":doc:`index`\n:doc:`gone`\n"),
        ("news/12.rst", ":doc:`nothing-says-from-where`\n"),
        ("README.rst", ".. image:: gone.png\n"),
    ]);
}

#[test]
fn what_an_extension_could_supply_is_not_reported() {
    let conf = "extensions = ['sphinx.ext.autosummary']\nintersphinx_mapping = {}\n\
        write('settings.rst')\n";
    let index = ":ref:`theirs` :doc:`api/shop` :doc:`shop.cart` :doc:`settings`\n:doc:`gone`\n";
    assert_reports_what_is_gone(&[("docs/conf.py", conf), ("docs/index.rst", index)]);
    assert_reports_what_is_gone(&[
        ("conf.py", "extensions = ['sphinx.ext.autosectionlabel']\n"),
        (
            "index.rst",
            "Set up\n======\n\n:ref:`set up` :ref:`index:Set up`\n:ref:`gone`\n",
        ),
    ]);
}

#[test]
fn a_configuration_from_elsewhere_can_supply_labels() {
    assert_reports_what_is_gone(&[
        (
            "conf.py",
            "globals().update(shared.settings(project='Shop'))\n",
        ),
        (
            "index.rst",
            ":ref:`theirs` :doc:`library/re`\n:doc:`gone`\n",
        ),
    ]);
}

#[test]
fn intersphinx_can_supply_a_page_but_no_entry_of_a_toctree() {
    let index = ":doc:`theirs`\n:doc:`./gone`\n\n.. toctree::\n\n   gone\n";
    assert_reports_what_is_gone(&[
        (
            "conf.py",
            "project = 'Shop'\nintersphinx_disabled_reftypes: list[str] = []\n",
        ),
        ("index.rst", index),
    ]);
}

#[test]
fn a_cross_reference_without_an_extension_takes_that_of_its_page() {
    assert_reports_what_is_gone(&[
        (
            "README.asciidoc",
            "= Shop\n\n<<keys#marks,Marks>>\n<<keys#gone,Old>>\n",
        ),
        ("keys.asciidoc", "= Keys\n\n== Marks\n"),
    ]);
}

#[test]
fn asciidoctor_looks_for_an_id_in_the_whole_book() {
    let book = "= Book\n:code: ../src\n\n[[intro]]\n== Getting started\n\n\
        include::parts/one.adoc[]\n\n----\ninclude::{code}/shop.rb[]\ninclude::{code}/gone.rb[]\n\
        include::{unknown}/a.rb[]\ninclude::b.rb[opts=optional]\n----\n\n\
        ifdef::print[]\n<<only-in-print>>\nendif::[]\n";
    let one = "== One\n\n<<intro>> <<_getting_started>> <<Getting started>> xref:faq.adoc#why[]\n\
        <<gone>>\nxref:faq.adoc#gone[]\n<<gone.adoc#,Old>>\nimage:logo.png[]\nimage:gone.png[]\n";
    assert_reports_what_is_gone(&[
        ("src/shop.rb", ""),
        ("art/logo.png", ""),
        ("docs/book.adoc", book),
        ("docs/parts/one.adoc", one),
        ("docs/faq.adoc", "= FAQ\n\n== Why\n"),
        (
            "docs/open.adoc",
            "= Open\n\n<<any>>\n\ninclude::{generated}/ids.adoc[]\n",
        ),
    ]);
}

#[test]
fn antora_follows_resource_ids() {
    let index = "\
        = Shop\n\nxref:api:cart/add.adoc#limits[] xref:api:former.adoc[] image:logo.png[]\n\
        xref:other:ROOT:a.adoc[] xref:1.0@a.adoc[] xref:elsewhere:a.adoc[]\n\
        xref:api:gone.adoc[]\nxref:api:cart/add.adoc#gone[]\nimage:gone.png[]\n\n\
        include::api:partial$note.adoc[]\n\n----\ninclude::example$gone.rb[]\n----\n";
    let add = "= Add\n:page-aliases: former.adoc\n\n== Limits\n\n\
        xref:./add.adoc[] xref:cart/add.adoc[] xref:ROOT:index.adoc[]\n";
    assert_reports_what_is_gone(&[
        COMPONENT,
        (
            "docs/modules/ROOT/nav.adoc",
            "* xref:index.adoc[]\n* xref:gone.adoc[]\n",
        ),
        ("docs/modules/ROOT/pages/index.adoc", index),
        ("docs/modules/ROOT/assets/images/logo.png", ""),
        ("docs/modules/api/pages/cart/add.adoc", add),
        ("docs/modules/api/partials/note.adoc", "xref:index.adoc[]\n"),
    ]);
}

#[test]
fn a_patch_follows_a_moved_file_in_the_style_of_each_link() {
    let pages = [
        (
            "docs/index.rst",
            ":doc:`a` :doc:`A </a>`\n\n.. literalinclude:: ../src/b.py\n",
            ":doc:`new/a` :doc:`A </new/a>`\n\n.. literalinclude:: ../src/new/b.py\n",
        ),
        (
            "README.adoc",
            ":code: src\n\n<<c#why,C>>\n\n----\ninclude::{code}/b.py[]\n----\n",
            ":code: src\n\n<<new/c#why,C>>\n\n----\ninclude::{code}/new/b.py[]\n----\n",
        ),
        (
            "docs/modules/ROOT/pages/index.adoc",
            "xref:d.adoc[D]\n",
            "xref:api:d.adoc[D]\n",
        ),
    ];
    let moves = [
        ("docs/a.rst", "docs/new/a.rst"),
        ("src/b.py", "src/new/b.py"),
        ("c.adoc", "new/c.adoc"),
        (
            "docs/modules/ROOT/pages/d.adoc",
            "docs/modules/api/pages/d.adoc",
        ),
    ];
    let repo = Repo::new();
    repo.write(CONF.0, CONF.1).write(COMPONENT.0, COMPONENT.1);
    for (name, before, _) in pages {
        repo.write(name, before);
    }
    for (old, _) in moves {
        repo.write(old, format!("== Why\n\nThis is {old}.\n"));
    }
    repo.commit();
    for (old, new) in moves {
        repo.write(new, repo.read(old)).sh(&format!("rm {old}"));
    }
    repo.commit().sh("sot verify refs --patch | git apply");
    for (name, _, after) in pages {
        assert_eq!(repo.read(name), after);
    }
}

#[test]
fn sphinx_climbs_no_higher_than_its_sources() {
    let index = ":doc:`../guide/start`\n\n:doc:`../guide/gone`\n";
    let start = ("docs/guide/start.rst", "Start\n=====\n");
    assert_reports_what_is_gone(&[CONF, ("docs/index.rst", index), start]);
}
