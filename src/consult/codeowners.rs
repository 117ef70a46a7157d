//! `consult codeowners`: the rules that follow from the registry, and the patch that puts them
//! into the file that the forge reads.

use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text;
use crate::drift::ownership::Generator;
use crate::drift::ownership::generated::{Generated, for_confirmations, patch_command};
use crate::registry::Registry;
use crate::repo::disk::ReadError;
use crate::repo::project::Project;
use crate::repo::snapshot::{Kind, Snapshot, View};
use crate::syntax::codeowners::{BlockKind, BlockName, CodeOwners, Forge, Reach, owners_in};
use crate::syntax::diff;

pub struct GeneratedOwners {
    pub kind: BlockKind,
    /// The file that the rules belong in, from the top of the repository. It may not exist yet.
    pub file: String,
    pub forge: Forge,
    pub generated: Generated,
    /// The rules between their markers.
    pub block: String,
    /// Only if it was asked for. Empty if the file is as it should be.
    pub patch: Option<Vec<u8>>,
    /// What may keep the rules from having their effect.
    pub warnings: Vec<String>,
    /// The pipeline that puts the rules into the file from the working folder.
    pub update_command: String,
}

/// The file that the rules belong in.
struct Destination {
    /// Empty, if it is yet to be made.
    file: CodeOwners,
    exists: bool,
    /// Why the real file cannot be read. `file` then only stands in for it.
    unreadable: Option<Error>,
}

pub fn generated_owners(
    project: &Project,
    registry: &Registry,
    kind: BlockKind,
    as_patch: bool,
) -> Result<GeneratedOwners> {
    // This much needs neither a listing of the files nor git.
    if kind == BlockKind::Confirmations && !as_patch {
        let destination = Destination::find(project, |path| project.read_from_top(path));
        let generated = for_confirmations(&project.prefix(), registry, destination.file.forge);
        return Ok(destination.printed(project, kind, generated));
    }
    let snapshot = Snapshot::open(project, View::WorkTree)?;
    let scope = registry.scope(&snapshot);
    let destination = Destination::find(project, |path| snapshot.read_from_top(path));
    let file = &destination.file;
    let generator = Generator::new(&scope, registry, file.forge);
    let generated = generator.rules_for(file, kind);
    if !as_patch {
        return Ok(destination.printed(project, kind, generated));
    }
    if let Some(error) = destination.unreadable {
        return Err(error);
    }
    let updated = updated(file, &generator, kind)?;
    let mut answer = destination.answer(project, kind, generated);
    let overruled = overruled(&updated, &answer.generated, registry);
    answer.warnings.extend(overruled);
    answer.patch = Some(patch_between(
        &snapshot,
        destination.exists,
        file,
        &updated,
    )?);
    Ok(answer)
}

impl Destination {
    fn find(project: &Project, read: impl Fn(&RepoPath) -> Result<Vec<u8>, ReadError>) -> Self {
        let (found, unreadable) = match CodeOwners::find(&read) {
            Ok(found) => (found, None),
            Err((name, cause)) => (None, Some(Error::io(format!("read `{name}`"), cause))),
        };
        Self {
            exists: found.is_some(),
            file: found.unwrap_or_else(|| first_file(project, &Forge::with_signs(&read))),
            unreadable,
        }
    }

    fn answer(&self, project: &Project, kind: BlockKind, generated: Generated) -> GeneratedOwners {
        let name = BlockName {
            kind,
            project: project.prefix(),
        };
        let mut warnings = Vec::from_iter(forge_doubt(project, &self.file));
        warnings.extend(self.unreadable.iter().map(|error| error.message.clone()));
        GeneratedOwners {
            kind,
            file: self.file.source.name.clone(),
            forge: self.file.forge,
            block: generated.block(name).to_string(),
            generated,
            patch: None,
            warnings,
            update_command: format!("{} | {}", patch_command(kind), project.apply_command()),
        }
    }

    /// The answer for rules that are only printed, and so may be on their way into the file.
    fn printed(&self, project: &Project, kind: BlockKind, generated: Generated) -> GeneratedOwners {
        let mut answer = self.answer(project, kind, generated);
        if self.exists {
            answer.warnings.extend(redirection_warning(&self.file));
        } else if let Err(refusal) = project.require_trust() {
            let warning = format!("the forge was chosen without a look at the remote: {refusal}");
            answer.warnings.push(warning);
        }
        answer
    }
}

/// An empty file in the forge's own place, which from then on tells every clone the forge.
fn first_file(project: &Project, likely: &[Forge]) -> CodeOwners {
    let by_remote = forge_of_remote(project);
    let by_both = by_remote.filter(|forge| likely.is_empty() || likely.contains(forge));
    let forge = by_both.or(likely.first().copied()).unwrap_or(Forge::GitHub);
    CodeOwners::parse(Source::new(forge.own_place(), String::new()), forge)
}

fn forge_of_remote(project: &Project) -> Option<Forge> {
    Forge::of_host(&project.remote_host()?)
}

/// A warning, if this clone came from a forge that would read the file in another way.
pub(super) fn forge_doubt(project: &Project, file: &CodeOwners) -> Option<String> {
    let remote = forge_of_remote(project)?;
    let name = file.source.name.as_str();
    let reads_alike = remote == file.forge || (remote.uses_regexes() && file.forge.uses_regexes());
    if !remote.places().contains(&name) {
        return Some(format!(
            "`origin` is on {remote}, which does not read {name}"
        ));
    }
    (!reads_alike && !file.declares_forge()).then(|| {
        format!(
            "{name} is read as on {}, but `origin` is on {remote}; say which with a line such as \
             `# sot:forge {}`",
            file.forge,
            remote.name().to_lowercase()
        )
    })
}

/// A shell opens the file of a `>` or `>>` before sot starts, so the harm can only be named.
fn redirection_warning(file: &CodeOwners) -> Option<String> {
    let name = &file.source.name;
    if let Some(hidden) = file.hidden_by_mistake() {
        return Some(format!(
            "{name} hides {hidden}; delete it, and use `--patch`"
        ));
    }
    file.source.text.is_empty().then(|| {
        format!("{name} is empty; if `>` has just emptied it, restore it and use `--patch`")
    })
}

/// The file with the block that was asked for, and with the project's other block brought up to
/// date if it has one.
fn updated(file: &CodeOwners, generator: &Generator<'_>, asked: BlockKind) -> Result<CodeOwners> {
    let name = &file.source.name;
    if let Some(hidden) = file.hidden_by_mistake() {
        let cause = format!("{name} has no rules of its own, and hides {hidden}");
        return Err(unpatchable(cause, "delete one of the two"));
    }
    let mut updated = file.reread(file.source.text.clone());
    // Confirmations first, since the rules for entries are placed with regard to them.
    for kind in [BlockKind::Confirmations, BlockKind::Entries] {
        let block = generator.block_for(&updated, kind);
        let is_there = updated.blocks_named(&block.name).next().is_some();
        if is_there || kind == asked {
            let text = updated.with_block(&block).ok_or_else(|| {
                let cause = format!("the generated rules in {name} have no end marker");
                unpatchable(cause, "add the line `# sot:end` after the last of them")
            })?;
            updated = updated.reread(text);
        }
    }
    Ok(updated)
}

/// A warning for each generated rule that loses its whole path to a written rule for others.
fn overruled(updated: &CodeOwners, generated: &Generated, registry: &Registry) -> Vec<String> {
    let spellings = &registry.settings.owners;
    let mut warnings = Vec::new();
    for rule in &generated.rules {
        let reach = Reach::of(&rule.pattern, updated.forge);
        let winners = updated.rules_for(&reach.base, rule.pattern.ends_with(['/', '*']));
        let is_own = |name: &&str| rule.owners.iter().any(|own| spellings.same(own, name));
        if let [winner] = winners[..]
            && reach.is_whole
            && !winner.is_generated
            && !rule.owners.is_empty()
            && !owners_in(&winners).iter().any(is_own)
        {
            warnings.push(format!(
                "the rule for `{}` has no effect while `{}` stands below it",
                rule.id, winner.pattern
            ));
        }
    }
    warnings
}

fn patch_between(
    snapshot: &Snapshot<'_>,
    exists: bool,
    file: &CodeOwners,
    updated: &CodeOwners,
) -> Result<Vec<u8>> {
    let name = &file.source.name;
    let new_text = &updated.source.text;
    if !exists {
        return Ok(diff::patch(name, None, new_text.as_bytes()));
    }
    let path = RepoPath::known(name);
    let in_project = RepoPath::known(&path.relative_to(&snapshot.project.prefix()));
    if (snapshot.file(&in_project)).is_some_and(|listed| listed.kind == Kind::Link) {
        let hint = "put the file that it points to in its place";
        return Err(unpatchable(format!("{name} is a symbolic link"), hint));
    }
    let before = snapshot
        .read_from_top(&path)
        .map_err(|cause| Error::io(format!("read `{name}`"), cause))?;
    let after = text::decode_exactly(&before).and_then(|(_, encoding)| encoding.encode(new_text));
    match after.filter(|after| !text::is_binary(after)) {
        Some(after) => Ok(diff::patch(name, Some(&before), &after)),
        None => {
            let cause = format!("{name} is in an encoding that git cannot patch");
            Err(unpatchable(cause, "save it as UTF-8"))
        }
    }
}

fn unpatchable(cause: String, hint: &str) -> Error {
    Error::new(ErrorCode::Unpatchable, cause, hint)
}
