//! One document of a descriptor file.

use std::sync::Arc;

use super::reference::{DEFAULT_NAMESPACE, EntityRef};
use crate::core::path::RepoPath;
use crate::core::source::{Place, Source};
use crate::syntax::yaml::Node;

/// The keys of `spec` that name what an entity needs, with the kind that a bare name has there.
const NEEDS: [(&str, &str); 2] = [("dependsOn", "component"), ("consumesApis", "api")];

pub struct Entity {
    pub reference: EntityRef,
    pub source: Arc<Source>,
    pub node: Node,
}

/// One name in a relation, with its place.
pub struct Related<'e> {
    pub node: &'e Node,
    pub target: EntityRef,
}

impl Entity {
    /// `None` if it has no kind or no name, without which nothing can refer to it.
    pub(super) fn new(source: Arc<Source>, node: Node) -> Option<Self> {
        let metadata = node.get("metadata")?;
        let namespace = metadata.text_of("namespace").unwrap_or(DEFAULT_NAMESPACE);
        let reference = EntityRef::new(node.text_of("kind")?, namespace, metadata.text_of("name")?);
        Some(Self {
            reference,
            source,
            node,
        })
    }

    /// In lower case.
    pub fn kind(&self) -> &str {
        &self.reference.kind
    }

    /// As it was typed.
    pub fn name(&self) -> &str {
        let name = self.metadata("name").and_then(Node::text);
        name.unwrap_or(&self.reference.name)
    }

    pub fn file(&self) -> RepoPath {
        RepoPath::known(&self.source.name)
    }

    pub fn metadata(&self, key: &str) -> Option<&Node> {
        self.node.get("metadata")?.get(key)
    }

    pub fn spec(&self, key: &str) -> Option<&Node> {
        self.node.get("spec")?.get(key)
    }

    /// The text of a key of `spec`, unless it is blank.
    pub fn spec_text(&self, key: &str) -> Option<&str> {
        self.node.get("spec")?.text_of(key)
    }

    pub fn annotation(&self, key: &str) -> Option<&Node> {
        self.metadata("annotations")?.get(key)
    }

    /// Its owner as people say it, without the `group:default/` that a reference may have.
    pub fn owner(&self) -> Option<&str> {
        let typed = self.spec_text("owner")?.trim();
        let name = match typed.split_once(':') {
            Some((kind, name)) if !kind.contains('/') => name,
            _ => typed,
        };
        Some(name.strip_prefix("default/").unwrap_or(name))
    }

    /// What a key of `spec` names, whether it holds one name or a list.
    pub fn related(&self, key: &str, default_kind: &str) -> Vec<Related<'_>> {
        let Some(value) = self.spec(key) else {
            return Vec::new();
        };
        let namespace = &self.reference.namespace;
        let mut related = Vec::new();
        for node in value.items().iter().chain([value]) {
            let text = node.text().unwrap_or_default();
            let target = EntityRef::parse(text, default_kind, namespace);
            related.extend(target.map(|target| Related { node, target }));
        }
        related
    }

    /// What it depends on or consumes.
    pub fn needs(&self) -> Vec<Related<'_>> {
        let lists = NEEDS.iter().map(|(key, kind)| self.related(key, kind));
        lists.flatten().collect()
    }

    pub fn place_of(&self, node: &Node) -> Place {
        self.source.place(node.span.clone())
    }

    /// Where its name is.
    pub fn place(&self) -> Place {
        self.place_of(self.metadata("name").unwrap_or(&self.node))
    }

    /// `file:line` of one of its values.
    pub fn cite(&self, node: &Node) -> String {
        let line = self.source.line_of(node.span.start);
        format!("{}:{line}", self.source.name)
    }
}
