use super::*;

fn document(name: &str, text: &str) -> Document {
    Document::new(RepoPath::known(name), text.as_bytes())
}

fn select(name: &str, text: &str, anchor: &str) -> Result<Selection, Miss> {
    document(name, text).select(&Anchor::parse(anchor), Scheme::Second)
}

/// Whether replacing `old` with `new` changes the hash of the part.
fn notices(name: &str, text: &str, anchor: &str, old: &str, new: &str) -> bool {
    assert!(text.contains(old), "{text} has no {old}");
    let before = select(name, text, anchor).unwrap();
    let after = select(name, &text.replacen(old, new, 1), anchor).unwrap();
    before.hash != after.hash
}

#[test]
fn a_false_or_nested_heading_does_not_end_a_section() {
    for inner in [
        "```\n# x\n```",
        "<!--\n\n# x\n\n-->",
        "Text <!--\n# x\n-->",
        "{/*\n# x\n*/}",
        "%%\n# x\n%%",
        "<pre>\n\n# x\n</pre>",
        "<details>\n\n# x\n\n</details>",
        "{{< highlight py >}}\n# x\n{{< /highlight >}}",
        "{{% tab name=\"a\" %}}\n# x\n{{% /tab %}}",
        "{%- highlight ruby -%}\n# x\n{%- endhighlight -%}",
        "<CodeBlock lang=\"sh\">\n\n# x\n\n</CodeBlock>",
        ":::tip\n# x\n:::",
        "> # x",
        "- a\n\n  # x",
    ] {
        let page = format!("## Fees\n\n{inner}\n\nTen euros.\n\n## Hours\n\nNoon.\n");
        assert!(notices("a.md", &page, "fees", "Ten", "Six"), "{inner}");
        assert!(!notices("a.md", &page, "fees", "Noon", "Dusk"), "{inner}");
    }
}

#[test]
fn a_section_includes_the_footnotes_that_it_uses() {
    let page = "## Fees\n\nTen.[^Tax]\n\n## Hours\n\nNoon.[^sun]\n\n\
                [^tax]: Before tax.[^rate]\n\n    Cash only.\n\n\
                [^rate]: A fifth.[^tax]\n\n[^sun]: Not Sundays.\n";
    for (old, new, is_noticed) in [
        ("Before", "After", true),
        ("Cash", "Cards", true),
        ("fifth", "tenth", true),
        ("[^tax]: Before", "Before", true),
        ("Before tax", "Before\n    tax", false),
        ("Sundays", "Mondays", false),
    ] {
        assert_eq!(notices("a.md", page, "fees", old, new), is_noticed, "{new}");
    }
}

#[test]
fn only_real_headings_name_sections() {
    for page in [
        "---\n# x\n---\n",
        "+++\n# x\n+++\n",
        "{% highlight sh %}\n# x\n{% endhighlight %}\n",
    ] {
        assert!(select("a.md", page, "x").is_err(), "{page}");
    }
    for (page, lines) in [
        ("> # x\n> a\n\nb\n", "L1-L2"),
        ("<div>\n\n# x\n\n</div>\n\na\n\n# y\n", "L3-L7"),
        ("{% raw %}\n# x\na\n# y\n{% endraw %}\n", "L2-L3"),
        ("Use `<!--`.\n\n# x\n\nThen `-->`.\n", "L3-L5"),
        ("{{< highlight sh >}}\n# x\n", "L2-L2"),
    ] {
        let found = select("a.md", page, "x").unwrap();
        assert_eq!(found.lines.to_string(), lines, "{page}");
    }
}

#[test]
fn a_section_also_has_the_names_that_links_give_it() {
    for (page, anchor, lines) in [
        ("# A {#x}\n\n# B\n", "x", "L1-L1"),
        ("# A {#x}\n\n# B\n", "a-x", "L1-L1"),
        ("# <a id=\"x\"></a>A\n\n# B\n", "x", "L1-L1"),
        ("# A ![b](c.svg)\n\n# B\n", "a-", "L1-L1"),
        // A stored anchor keeps its meaning.
        ("# A {#x}\n\n# X\n", "x", "L3-L3"),
    ] {
        let found = select("a.md", page, anchor).unwrap();
        assert_eq!(found.lines.to_string(), lines, "{page}");
    }
}

#[test]
fn a_section_is_its_words_their_nesting_and_their_links() {
    let page = "# A\n\n- tea or [milk]\n  - hot\n\n# B\n\n[milk]: /cow\n";
    assert!(notices("a.md", page, "a", "  - hot", "- hot"));
    assert!(notices("a.md", page, "a", "/cow", "/oat"));
    assert!(!notices("a.md", page, "a", "tea or", "tea\n  or"));
}

#[test]
fn a_key_is_its_value_with_tags_and_types() {
    for (old, new, is_change) in [
        ("!Ref x", "x", true),
        ("!Ref x", "!Sub x", true),
        ("!And [x]", "!Or [x]", true),
        ("!Keep {b: x}", "{b: x}", true),
        ("!Unset", "", true),
        ("1", "'1'", true),
        ("0x1f", "'0x1f'", true),
        ("2020-01-02", "'2020-01-02'", true),
        ("1", "|-\n  1", true),
        ("&n 1", "&n '1'", true),
        ("{1: x}", "{'1': x}", true),
        ("{[b]: x}", "{[c]: x}", true),
        ("{<<: {b: x}}", "{'<<': {b: x}}", true),
        ("{<<: [!file b]}", "{<<: [!file c]}", true),
        ("500m", "'500m'", false),
        ("!Ref x", "!Ref 'x'", false),
        ("[x, z]", "\n  - x # first\n  - z", false),
        ("{b: x}", "{<<: {b: x}}", false),
    ] {
        let text = format!("a: {old}\n");
        assert_eq!(notices("a.yml", &text, "a", old, new), is_change, "{new}");
    }
    let shared = "a: &a {k: &v !Ref x}\nb: {<<: *a}\nc: *v\nd: !Join [x]\n";
    assert!(notices("a.yml", shared, "b.k", "!Ref ", ""));
    assert!(notices("a.yml", shared, "c", "!Ref ", ""));
    assert!(notices("a.yml", shared, "d.0", "!Join", "!Split"));
}

#[test]
fn a_symbol_includes_its_directives_but_not_its_documentation() {
    let go = "//go:build unix\n\npackage p\n\n// int one();\nimport \"C\"\n\n\
        // +genclient\n\n// Pool holds water.\ntype Pool struct {\n\
        \t// +default=4\n\tLanes int // +optional\n\tDepth int\n}\n\n\
        //go:embed a.txt\nvar rules string\n\nfunc one() { C.one() }\n";
    for (anchor, old, new, is_change) in [
        ("Pool", "+genclient", "+other", true),
        ("Pool", "water", "people", false),
        ("Lanes", "=4", "=6", true),
        ("Lanes", "+optional", "+required", true),
        ("Depth", "+optional", "+required", false),
        ("rules", "a.txt", "b.txt", true),
        ("rules", "//go:embed", "// go:embed", true),
        ("rules", "unix", "wasm", true),
        ("rules", "int one", "long one", false),
        ("one", "int one", "long one", true),
    ] {
        assert_eq!(notices("a.go", go, anchor, old, new), is_change, "{anchor}");
    }
    assert!(notices("a.py", "a = b  # type: int\n", "a", "int", "str"));
    let ts = "// @ts-ignore\nexport const a = 1;\n";
    assert!(notices("a.ts", ts, "a", "// @ts-ignore\n", ""));
}

#[test]
fn a_symbol_is_unchanged_by_its_neighbours() {
    let py = "#!/bin/python\nclass A:\n    def f(self):\n        pass\n";
    assert!(!notices("a.py", py, "A.f", "pass\n", "pass\n    b = 1\n"));
    assert!(!notices("a.py", py, "A", "class", "b = 1\nclass"));
    let c = "#define A 1\nint b;\n";
    assert!(!notices("a.c", c, "b", "#define A 1\n", ""));
    assert!(!notices("a.c", c, "A", "\nint b;\n", ""));
}

#[test]
fn lines_are_read_in_the_context_of_their_file() {
    for (name, before, after) in [
        ("a.md", "- a\n  - b\n", "- a\n- b\n"),
        ("a.md", "```\n  b\n```\n", "```\nb\n```\n"),
        ("a.py", "if a:\n  if b:\n    c\n", "a\nif b:\n    c\n"),
        ("a.js", "`\n  b\n`\n", "`\nb\n`\n"),
    ] {
        let [old, new] = [before, after].map(|text| {
            let file = document(name, text);
            file.tokens(file.lines.span(1..2).unwrap())
        });
        assert_ne!(old, new, "{before}");
    }
}

#[test]
fn threads_share_a_large_file_and_get_suggestions_from_it() {
    let text: String = (0..2000).map(|n| format!("k{n}_size = {n}\n")).collect();
    let file = &document("a.py", &text);
    std::thread::scope(|threads| {
        for typed in ["k1500_sise", "j1500_size"] {
            threads.spawn(move || {
                let miss = file.select(&Anchor::parse(typed), Scheme::Second);
                assert_eq!(miss.unwrap_err().near[0], "k1500_size");
            });
        }
    });
}

#[test]
fn an_ambiguous_name_lists_anchors_that_are_not() {
    let java = "class A { void f(int a) {} void f(long a) {} }";
    let miss = select("A.java", java, "f").unwrap_err();
    assert_eq!(miss.near, ["A.f(int)", "A.f(long)"]);
    let miss = select("a.md", "# A b\n# A b\n", "A b").unwrap_err();
    assert_eq!(miss.near, ["a-b-0", "a-b-1"]);
}

fn lines_of(name: &str, text: &str, anchor: &str) -> String {
    select(name, text, anchor).unwrap().lines.to_string()
}

#[test]
fn accessors_and_overloads_are_one_symbol() {
    let py = "class A:\n  @property\n  def x(s): 1\n  def y(s): 2\n  @x.setter\n  def x(s, v): 3\n";
    assert_eq!(lines_of("a.py", py, "A.x"), "L2-L6");
    for (old, is_change) in [("1", true), ("2", false), ("3", true)] {
        assert_eq!(notices("a.py", py, "x", old, "9"), is_change, "{old}");
    }
    let py = "@t.overload\ndef f(a: int): ...\n".repeat(30) + "def f(a): 1\n";
    assert!(notices("a.py", &py, "f", "1", "2"));
    let ts = "class A {\nf(a: 1): void\nf(a: any) {}\nget x() {}\nset x(v) {}\n}\n\
        declare function g(a: 1): void\ndeclare function g(a: 2): void\n";
    for (anchor, lines) in [
        ("A.f", "L2-L3"),
        ("A.f(1)", "L2-L2"),
        ("x", "L4-L5"),
        ("g", "L7-L8"),
    ] {
        assert_eq!(lines_of("a.ts", ts, anchor), lines);
    }
}

#[test]
fn other_namesakes_stay_ambiguous() {
    assert!(select("a.py", "def f(): 1\ndef f(): 2\n", "f").is_err());
    assert!(select("a.js", "use({ get x() {} }, { get x() {} })", "x").is_err());
}

#[test]
fn members_and_assigned_names_are_symbols() {
    for (name, text, anchor) in [
        ("a.ts", "enum Heat {\nLow,\nHigh = 2 }", "Heat.Low"),
        ("a.ts", "enum Heat { Low,\nHigh = 2 }", "Heat.High"),
        (
            "a.ts",
            "\nexport const { open, shut: close } = door()",
            "close",
        ),
        (
            "a.js",
            "\nkiln.fire = kiln.burn = function () {}",
            "kiln.fire",
        ),
        (
            "a.js",
            "kiln.fire =\nkiln.burn = function () {}",
            "kiln.burn",
        ),
        (
            "a.js",
            "function Kiln() {\nthis.fire = () => {}\n}",
            "Kiln.fire",
        ),
        (
            "a.js",
            "class Kiln { constructor() {\nthis.fire = () => {}\n} }",
            "Kiln.fire",
        ),
    ] {
        assert_eq!(lines_of(name, text, anchor), "L2-L2", "{text}");
    }
    assert!(select("a.js", "function f() { const local = 1 }", "local").is_err());
}

#[test]
fn an_extra_symbol_takes_no_name_from_another() {
    let ts = "enum Heat { low }\nclass Kiln { low() {} }\n\
        function f(a: 1): void\nfunction f(a: any) {}\n";
    assert_eq!(lines_of("a.ts", ts, "low"), "L2-L2");
    assert_eq!(lines_of("a.ts", ts, "f"), "L4-L4");
}

#[test]
fn a_c_name_is_found_inside_its_declarator() {
    let c =
        "int *f(int);\ntypedef struct s { int *(*g[2])(int); } s;\nint *f(int p) { int local; }\n";
    for (anchor, lines) in [("f", "L3-L3"), ("s", "L2-L2"), ("s.g", "L2-L2")] {
        assert_eq!(lines_of("a.c", c, anchor), lines);
    }
    assert!(select("a.c", c, "local").is_err());
}
