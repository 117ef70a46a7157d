//! `consult codeowners`: the rules that follow from the registry, and the patch that puts them
//! into the file that the forge reads.

use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text;
use crate::drift::ownership::generated::{Generated, Generator, patch_command};
use crate::registry::Registry;
use crate::repo::project::Project;
use crate::repo::snapshot::{Kind, Snapshot, View};
use crate::syntax::codeowners::{BlockKind, CodeOwners, Forge, Reach, owners_in};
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

pub fn generated_owners(
    project: &Project,
    registry: &Registry,
    kind: BlockKind,
    as_patch: bool,
) -> Result<GeneratedOwners> {
    let snapshot = Snapshot::open(project, View::WorkTree)?;
    let scope = registry.scope(&snapshot);
    let mut warnings = Vec::new();
    let found = match CodeOwners::find(|path| snapshot.read_from_top(path)) {
        Ok(found) => found,
        Err((name, cause)) if as_patch => return Err(Error::io(format!("read `{name}`"), cause)),
        Err((name, cause)) => {
            warnings.push(format!("`{name}` cannot be read: {cause}"));
            None
        }
    };
    let exists = found.is_some();
    let file = found.unwrap_or_else(|| first_file(&snapshot));
    warnings.extend(forge_doubt(project, &file));

    let generator = Generator::new(&scope, registry, file.forge);
    let generated = generator.rules_for(&file, kind);
    let mut patch = None;
    if as_patch {
        let updated = updated(&file, &generator, kind)?;
        warnings.extend(overruled(&updated, &generated, registry));
        patch = Some(patch_between(&snapshot, exists, &file, &updated)?);
    } else if exists {
        warnings.extend(redirection_warning(&file));
    }
    Ok(GeneratedOwners {
        kind,
        block: generator.block(kind, &generated.rules).to_string(),
        file: file.source.name,
        forge: file.forge,
        generated,
        patch,
        warnings,
        update_command: format!("{} | {}", patch_command(kind), project.apply_command()),
    })
}

/// An empty file in the forge's own place, which from then on tells every clone the forge.
fn first_file(snapshot: &Snapshot<'_>) -> CodeOwners {
    let likely = Forge::with_signs(|path| snapshot.read_from_top(path));
    let by_remote = forge_of_remote(snapshot.project);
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
