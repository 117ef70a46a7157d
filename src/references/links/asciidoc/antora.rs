//! Antora names a file by a resource id, `module:family$path`, and keeps it in
//! `modules/MODULE/FAMILYs/PATH`, beside the `antora.yml` of its component.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::references::links::inclusion::pages_in;
use crate::references::pages::Pages;
use crate::syntax::markup::{Attribute, LinkKind, Markup};
use crate::syntax::yaml;

const DESCRIPTOR: &str = "antora.yml";

/// Each family, and a folder of a module that holds it. The last three are older, and still read.
const FOLDERS: [(&str, &str); 8] = [
    ("page", "pages"),
    ("partial", "partials"),
    ("example", "examples"),
    ("image", "images"),
    ("attachment", "attachments"),
    ("partial", "pages/_partials"),
    ("image", "assets/images"),
    ("attachment", "assets/attachments"),
];

pub(super) struct Antora<'s> {
    pages: &'s Pages<'s>,
    components: OnceLock<Vec<Component>>,
    /// The names of the files that the pages below a folder used to be.
    aliases: Memo<RepoPath, HashSet<String>>,
}

struct Component {
    root: RepoPath,
    name: Option<String>,
    /// Whether it has settings for an extension, which can add files as the site is built.
    is_extended: bool,
}

pub(super) struct Module {
    /// The folder of its component.
    root: RepoPath,
    name: String,
}

impl Module {
    fn folder(&self) -> RepoPath {
        self.root.child("modules").child(&self.name)
    }

    pub fn holds_page(&self, path: &RepoPath) -> bool {
        // Antora publishes no file whose name, or whose folder's, starts with an underscore.
        let below = path.below(&self.folder().child("pages"));
        below.is_some_and(|below| !below.split('/').any(|name| name.starts_with('_')))
    }

    /// The shortest id by which a page of this module names `file`.
    pub fn resource_id(&self, kind: LinkKind, file: &RepoPath) -> Option<String> {
        let (module, rest) = file.below(&self.root.child("modules"))?.split_once('/')?;
        let mut folders = FOLDERS.iter().rev();
        let (family, path) = folders.find_map(|(family, folder)| {
            Some((*family, rest.strip_prefix(folder)?.strip_prefix('/')?))
        })?;
        let mut id = String::new();
        if module != self.name {
            id = format!("{module}:");
        }
        if kind == LinkKind::AsciiDocInclude || family != usual_family(kind) {
            id = format!("{id}{family}$");
        }
        Some(id + path)
    }

    /// The files that `id` may name in `page`. `None` if it names a component or a version, whose
    /// files may be in another repository or branch.
    fn files(&self, page: &RepoPath, kind: LinkKind, id: &str) -> Option<Vec<RepoPath>> {
        let (module, rest) = id.split_once(':').unwrap_or((&self.name, id));
        if id.contains('@') || rest.contains(':') || rest.starts_with('/') {
            return None;
        }
        let module = if module.is_empty() {
            &self.name
        } else {
            module
        };
        let (family, path) = rest.split_once('$').unwrap_or((usual_family(kind), rest));
        // A path that starts so is read from the subfolder that matches the page's own.
        let mut subfolder = "";
        if path.starts_with("./") {
            let (_, own) = page.below(&self.folder())?.split_once('/')?;
            subfolder = own.rsplit_once('/').map_or("", |(folder, _)| folder);
        }
        let mut files = Vec::new();
        for (_, folder) in FOLDERS.iter().filter(|(held, _)| *held == family) {
            files.push(
                self.root
                    .join(&format!("modules/{module}/{folder}/{subfolder}/{path}"))?,
            );
        }
        Some(files)
    }
}

fn usual_family(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::AsciiDocImage => "image",
        _ => "page",
    }
}

impl<'s> Antora<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            components: OnceLock::new(),
            aliases: Memo::default(),
        }
    }

    pub fn module_of(&self, path: &RepoPath) -> Option<Module> {
        self.components().iter().rev().find_map(|component| {
            let (name, _) = path
                .below(&component.root.child("modules"))?
                .split_once('/')?;
            Some(Module {
                root: component.root.clone(),
                name: name.to_owned(),
            })
        })
    }

    /// The files that a resource id may mean. Unless it is an include's, it is read from the page
    /// that is being built, and so means nothing in a partial that no page includes.
    pub fn candidates(
        &self,
        page: &RepoPath,
        includers: &BTreeSet<&RepoPath>,
        kind: LinkKind,
        id: &str,
    ) -> Option<Vec<RepoPath>> {
        let own = self.module_of(page)?;
        let is_navigation = page.parent() == own.folder();
        if includers.is_empty() && !own.holds_page(page) && !is_navigation {
            return None;
        }
        let mut paths = Vec::new();
        for reader in std::iter::once(page).chain(includers.iter().copied()) {
            let Some(module) = self.module_of(reader) else {
                continue;
            };
            for file in module.files(reader, kind, id)? {
                // One component can be spread over several folders.
                let within = file.below(&module.root)?;
                for root in self.roots_of_component(&module.root) {
                    let path = root.child(within);
                    if !paths.contains(&path) {
                        paths.push(path);
                    }
                }
            }
        }
        Some(paths)
    }

    /// Whether the site may have a file that is not in the repository: a page's former name, what
    /// an extension adds, or a module that is kept in another repository.
    pub fn may_supply(&self, from: &Module, path: &RepoPath) -> bool {
        let Some(module) = self.module_of(path) else {
            return false;
        };
        let is_extended = self
            .component(&from.root)
            .is_some_and(|component| component.is_extended);
        self.pages.snapshot.below(&module.folder()).is_empty()
            || (is_extended && !module.holds_page(path))
            || self
                .aliases(&module.root)
                .contains(path.name().trim_end_matches(".adoc"))
    }

    /// Whether a component has a file of this name.
    pub fn has_namesake(&self, path: &RepoPath) -> bool {
        self.components().iter().any(|component| {
            let files = self.pages.snapshot.below(&component.root.child("modules"));
            files.iter().any(|file| file.path.name() == path.name())
        })
    }

    fn aliases(&self, root: &RepoPath) -> Arc<HashSet<String>> {
        self.aliases.get(root.clone(), || {
            let mut names = HashSet::default();
            for page in pages_in(self.pages, root, Markup::AsciiDoc) {
                if let Some(Attribute::Is(list)) = page.parts.attributes.get("page-aliases") {
                    let files = list
                        .split(',')
                        .filter_map(|id| id.trim().rsplit([':', '/']).next());
                    names.extend(files.map(|file| file.trim_end_matches(".adoc").to_owned()));
                }
            }
            names
        })
    }

    /// `root` itself, then the other folders of its component.
    fn roots_of_component<'a>(&'a self, root: &'a RepoPath) -> Vec<&'a RepoPath> {
        let name = self
            .component(root)
            .and_then(|component| component.name.as_ref());
        let mut roots = vec![root];
        for other in self.components() {
            if other.root != *root && other.name.as_ref() == name {
                roots.push(&other.root);
            }
        }
        roots
    }

    fn component(&self, root: &RepoPath) -> Option<&Component> {
        self.components()
            .iter()
            .find(|component| component.root == *root)
    }

    fn components(&self) -> &[Component] {
        self.components.get_or_init(|| {
            let files = self.pages.snapshot.files().iter();
            let descriptors = files.filter(|file| file.path.name() == DESCRIPTOR);
            descriptors
                .map(|file| self.read_component(&file.path))
                .collect()
        })
    }

    fn read_component(&self, descriptor: &RepoPath) -> Component {
        let mut component = Component {
            root: descriptor.parent(),
            name: None,
            is_extended: true,
        };
        if let Ok(bytes) = self.pages.snapshot.read_through_links(descriptor)
            && let Ok((documents, _)) = yaml::documents(&text::decode(&bytes))
            && let Some(settings) = documents.first()
        {
            component.name = settings.text_of("name").map(str::to_owned);
            component.is_extended = settings.get("ext").is_some();
        }
        component
    }
}
