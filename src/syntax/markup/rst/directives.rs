//! Everything that starts with `..`: directives, link targets, footnotes and comments.

use super::inline::explicit_target;
use super::tables::ListTable;
use super::{Reader, span_of, starts_field};
use crate::syntax::markup::scanning::{self, Line};
use crate::syntax::markup::{Anchor, AnchorKind, LinkKind, PassageKind};

/// What a directive's argument and body hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// Text, which may start on the directive's own line.
    Prose,
    /// A version, then text about it.
    Past,
    /// Code, in the language that the argument names.
    Code,
    /// Code, with some other argument.
    Example,
    /// The argument is a file.
    File,
    Toctree,
    /// A name on each line.
    Names,
    /// The argument is a signature, and the body describes it.
    Object,
    /// The argument is for the renderer. The body is text.
    Layout,
    /// Nothing in it is text.
    Opaque,
    /// A project's own. Like Sphinx's `envvar`, it describes an object if it is given one word.
    Unknown,
}

fn content_of(directive: &str) -> Content {
    match directive {
        "note" | "warning" | "tip" | "hint" | "important" | "caution" | "attention" | "danger"
        | "error" | "seealso" | "todo" | "admonition" | "rubric" | "topic" | "sidebar"
        | "replace" | "epigraph" | "centered" => Content::Prose,
        "versionadded" | "versionchanged" | "versionremoved" | "deprecated" | "version-added"
        | "version-changed" | "version-removed" | "version-deprecated" | "deprecated-removed" => {
            Content::Past
        }
        "code" | "code-block" | "sourcecode" | "code-tab" | "prompt" | "ipython" => Content::Code,
        "doctest" | "testcode" | "testoutput" | "parsed-literal" | "console" | "plot"
        | "jupyter-execute" => Content::Example,
        "include" | "literalinclude" | "image" | "figure" => Content::File,
        "toctree" => Content::Toctree,
        "autosummary" => Content::Names,
        "class" | "exception" | "function" | "method" | "classmethod" | "staticmethod"
        | "attribute" | "property" | "data" | "decorator" | "module" | "currentmodule"
        | "option" | "cmdoption" | "envvar" | "confval" | "macro" | "member" | "type" | "var"
        | "struct" | "enum" | "enumerator" | "union" | "autoclass" | "autofunction"
        | "automethod" => Content::Object,
        "only" | "ifconfig" | "container" | "rst-class" | "cssclass" | "table" | "list-table"
        | "csv-table" | "tab" | "tab-item" | "group-tab" | "dropdown" | "card" | "grid"
        | "grid-item-card" | "collapse" | "program" | "default-domain" => Content::Layout,
        "raw" | "math" | "graphviz" | "digraph" | "graph" | "mermaid" | "uml" | "index"
        | "meta" | "highlight" | "role" | "default-role" | "contents" | "productionlist"
        | "tabularcolumns" | "unicode" | "testsetup" | "testcleanup" | "sectionauthor"
        | "moduleauthor" | "codeauthor" | "title" | "jinja" | "youtube" => Content::Opaque,
        _ => Content::Unknown,
    }
}

impl<'t> Reader<'t> {
    pub(super) fn explicit_markup(&mut self, line: Line<'t>) {
        let mut rest = line.after("..".len());
        if rest.text.starts_with('_') && rest.text.contains(':') {
            return self.target(line, rest.after(1));
        }
        if rest.text.starts_with('[')
            && let Some(end) = rest.text.find("] ")
        {
            return self.text_after(line, rest.after(end + 1));
        }
        // A substitution is defined by the directive that follows its name.
        if rest.text.starts_with('|')
            && let Some(end) = rest.text.find("| ")
        {
            rest = rest.after(end + 1);
        }
        match rest.text.split_once("::") {
            Some((name, _)) if is_directive_name(name.trim_end()) => {
                self.directive(line, name.trim_end(), rest.after(name.len() + "::".len()));
            }
            _ => self.comment(line),
        }
    }

    fn comment(&mut self, line: Line<'t>) {
        self.next += 1;
        let mut span = line.span();
        // A lone `..` only separates blocks.
        let is_empty = line.text == ".." && self.line(0).is_none_or(Line::is_blank);
        if !is_empty && let Some(body) = span_of(&self.take_indented(line.indent)) {
            span.end = body.end;
        }
        self.parts.comments.push(span);
    }

    /// `.. _name:` labels what follows, and `.. _name: URL` names a link.
    fn target(&mut self, line: Line<'t>, rest: Line<'t>) {
        let whole = self.take_while(line, |next| next.indent > line.indent);
        let colon = match rest.text.find("`:") {
            Some(quote) => Some(quote + 1),
            None => rest.text.find(": "),
        };
        let Some(colon) = colon.or_else(|| rest.text.rfind(':')) else {
            return;
        };
        let url = scanning::trimmed(self.text, rest.start + colon + 1..whole.end);
        if url.is_empty() {
            self.label(rest.up_to(colon));
        } else {
            self.url(url);
        }
    }

    fn label(&mut self, name: Line<'t>) {
        self.parts.anchors.push(Anchor {
            kind: AnchorKind::Id,
            text: name.text.trim_matches('`').replace('\\', ""),
            span: name.span(),
        });
    }

    /// Reads the text that starts at `first`, within the markup that starts `line`.
    fn text_after(&mut self, line: Line<'t>, first: Line<'t>) {
        if first.is_blank() {
            self.next += 1;
            self.options(line.indent);
            return;
        }
        let span = self.take_while(first, |next| {
            next.indent > line.indent && !starts_field(next.text)
        });
        self.prose(
            PassageKind::Paragraph,
            span,
            first.indent.min(line.indent + 3),
        );
        self.options(line.indent);
    }

    fn directive(&mut self, line: Line<'t>, name: &str, argument: Line<'t>) {
        let without_domain = name.rsplit(':').next().unwrap_or(name);
        let content = content_of(&without_domain.to_ascii_lowercase());
        match content {
            Content::Prose => return self.text_after(line, argument),
            Content::Past => {
                self.past_indent.get_or_insert(line.indent);
                return self.text_after(line, argument);
            }
            Content::File => self.file(argument),
            Content::Object => self.object(argument),
            Content::Unknown if !argument.text.contains(' ') => self.object(argument),
            _ => {}
        }
        self.next += 1;
        let options = self.options(line.indent);
        // An extension may look for its `:file:` anywhere.
        if ["raw", "csv-table"].contains(&name)
            && let Some((_, path)) = options.iter().find(|(option, _)| *option == "file")
        {
            self.file(*path);
        }
        match content {
            Content::Code => {
                let language = argument.text.split(' ').next().unwrap_or_default();
                self.code_block(line.indent, language);
            }
            Content::Example => self.code_block(line.indent, ""),
            Content::Toctree => self.toctree(line.indent),
            Content::Names => {
                for entry in self.take_indented(line.indent) {
                    self.object(entry);
                }
            }
            Content::Opaque => {
                self.take_indented(line.indent);
            }
            Content::Layout if name == "list-table" => {
                let header = options.iter().find(|(name, _)| *name == "header-rows");
                let rows = header.and_then(|(_, value)| value.text.parse().ok());
                self.list_table = Some(ListTable::new(line.indent, rows.unwrap_or(0)));
            }
            _ => {}
        }
    }

    /// Reads the options below a directive's first line, and gives each name and value.
    fn options(&mut self, indent: usize) -> Vec<(&'t str, Line<'t>)> {
        let mut options = Vec::new();
        let follows_blank = self.lines[self.next - 1].is_blank();
        while let Some(line) = self.line(0)
            && !follows_blank
            && line.indent > indent
            && starts_field(line.text)
            && let Some((name, _)) = line.text[1..].split_once(':')
        {
            let value = line.after(name.len() + "::".len());
            match name {
                "name" => self.label(value),
                "target" => self.url(value.span()),
                "deprecated" => self.past_indent = self.past_indent.or(Some(indent)),
                _ => {}
            }
            options.push((name, value));
            self.take_while(line, |next| next.indent > line.indent);
        }
        options
    }

    fn file(&mut self, path: Line<'t>) {
        // A path that is wrapped goes on in the next line, and this is only a piece of it.
        let is_wrapped = path.text.ends_with(['/', '\\']);
        if scanning::starts_with_web_url(path.text) {
            self.url(path.span());
        } else if !path.is_blank() && !is_wrapped {
            let link = scanning::link(LinkKind::RstFile, self.text, path.span());
            self.parts.links.push(link);
        }
    }

    fn toctree(&mut self, indent: usize) {
        for entry in self.take_indented(indent) {
            if starts_field(entry.text) || entry.text.starts_with(".. ") {
                continue;
            }
            let span = explicit_target(self.text, entry.span()).unwrap_or(entry.span());
            let link = scanning::link(LinkKind::SphinxDoc, self.text, span);
            if link.target.contains("://") {
                self.url(link.span);
            } else if link.target != "self" {
                self.parts.links.push(link);
            }
        }
    }

    /// Adds the name that a signature declares, as a paragraph of its own.
    fn object(&mut self, signature: Line<'t>) {
        let name = declared_name(signature);
        if !name.text.contains(char::is_alphabetic) || name.text.contains(['`', '/']) {
            return;
        }
        self.push(PassageKind::Paragraph, name.span(), &[]);
        if let Some(passage) = self.parts.passages.last_mut() {
            passage.code.push(name.span());
        }
    }
}

fn is_directive_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_:.+".contains(c))
}

/// `run` of `run(a, b)` and of `int *run(void)`, and `--all` of `-a, --all=WHEN`.
fn declared_name(signature: Line<'_>) -> Line<'_> {
    let mut rest = signature;
    if signature.text.starts_with('-') {
        rest = rest.after(rest.text.find("--").unwrap_or(0));
        return rest.up_to(
            rest.text
                .find([' ', '=', ',', '['])
                .unwrap_or(rest.text.len()),
        );
    }
    // C declares a pointer to a function as `void (*name)(int)`.
    if let Some(open) = rest.text.find(" (*") {
        rest = rest.after(open + " (*".len());
    }
    let end = rest.text.find(['(', ')', '[', '<', '=']);
    rest = rest.up_to(end.unwrap_or(rest.text.len()));
    rest = rest.up_to(rest.text.find(": ").unwrap_or(rest.text.len()));
    let start = rest.text.rfind([' ', '*', '&', '~', '@']);
    rest.after(start.map_or(0, |before| before + 1))
}
