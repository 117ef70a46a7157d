use super::tasks::Runner;
use super::*;

fn declared(path: &str, text: &str, name: &str) -> Option<Declared> {
    let found = Declarations::read(&RepoPath::known(path), text).get(name);
    found.map(|(what, _)| what)
}

#[test]
fn code_declares_its_definitions_but_not_its_locals_or_imports() {
    let text = "from http import HttpClient\nMAX_SIZE = 1\nclass Cart:\n    \
                def add_item(self):\n        \
                line_total = 1\n        self.item_count = 2\n        other.not_mine = 3\n";
    assert_eq!(declared("a.py", text, "add_item"), Some(Declared::Function));
    for name in ["MAX_SIZE", "Cart", "item_count"] {
        assert_eq!(
            declared("a.py", text, name),
            Some(Declared::Definition),
            "{name}"
        );
    }
    for name in ["HttpClient", "line_total", "not_mine"] {
        assert_eq!(declared("a.py", text, name), None, "{name}");
    }
}

#[test]
fn lines_declare_what_no_grammar_reads() {
    let cases = [
        (
            "a.kt",
            "internal data class PriceList(val a: Int)",
            "PriceList",
            Declared::Definition,
        ),
        (
            "a.rb",
            "  def self.load_all(x)",
            "load_all",
            Declared::Function,
        ),
        ("a.sh", "  -d|--dry-run)", "--dry-run", Declared::Flag),
        (
            "a.sh",
            "echo ${SHOP_HOME:-/srv}",
            "SHOP_HOME",
            Declared::Variable,
        ),
        (
            "Dockerfile",
            "ARG EXTRA_JARS=none",
            "EXTRA_JARS",
            Declared::Variable,
        ),
        ("a.toml", "ui.page-size = 3", "page-size", Declared::Key),
        (
            "a.go",
            "Up bool `json:\"is_up,omitempty\"`",
            "is_up",
            Declared::Key,
        ),
        (
            "a.go",
            "wrap.Flag(\"skip-all\", x)",
            "--skip-all",
            Declared::Flag,
        ),
    ];
    for (path, text, name, what) in cases {
        assert_eq!(declared(path, text, name), Some(what), "{text}");
    }
    assert_eq!(
        declared("a.rb", "text.include?(\"CRD_OPTIONS\")", "CRD_OPTIONS"),
        None
    );
    assert_eq!(declared("a.kt", "// class PriceList", "PriceList"), None);
    assert_eq!(
        declared("a.sh", "curl --fail-early x", "--fail-early"),
        None
    );
    assert_eq!(declared("Cargo.toml", "serde_json = 1", "serde_json"), None);
}

#[test]
fn each_runner_has_its_tasks() {
    let cases = [
        (
            Runner::Make,
            "A := b:c\nlint test: x\n\techo a: b\n",
            vec!["lint", "test"],
        ),
        (
            Runner::Just,
            "v := \"1\"\n@ship to='a':\n  x: y\nalias s := ship\n",
            vec!["ship", "s"],
        ),
        (
            Runner::Npm,
            r#"{"scripts": {"dev:web": "x"}, "main": "a"}"#,
            vec!["dev:web"],
        ),
        (
            Runner::Gradle,
            "tasks.register<Exec>(\"runApp\") {\ntask old(x)\n",
            vec!["runApp", "old"],
        ),
    ];
    for (runner, text, expected) in cases {
        let names: Vec<String> = runner
            .declared_in(text)
            .into_iter()
            .map(|task| task.0)
            .collect();
        assert_eq!(names, expected);
    }
}

#[test]
fn a_make_target_may_come_from_a_pattern_or_a_list() {
    let text = "SUITES = unit smoke\n$(SUITES): x\nimage-%: y\n%:\n\tdep ensure\n";
    assert!(Runner::Make.may_offer(text, "smoke"));
    assert!(Runner::Make.may_offer(text, "image-web"));
    assert!(!Runner::Make.may_offer(text, "dep"));
    assert!(Runner::Make.may_offer("%: base-% ;\nbase-lint:\n", "lint"));
}
