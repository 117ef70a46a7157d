//! What a project writes down for good: decision records, database migrations and schemas.

use super::candidate::{Candidate, Role};
use super::walk::Folder;
use crate::core::wording::is_one_of;
use crate::repo::snapshot::File;

pub(super) const DECISIONS: &str = "adr_directory";
const DECISION_FOLDERS: &str = "rfcs proposals enhancements adr adrs decisions decision-records \
    architecture-decisions architecture-decision-records";
const PAGE_EXTENSIONS: &str = "md mdx rst adoc txt";
const MIGRATION_EXTENSIONS: &str = "sql py rb go rs js ts mjs cjs php cs java kt xml yaml yml \
    json exs cql";

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    let found = [decisions(folder), migrations(folder), schema(folder)];
    found.into_iter().flatten().collect()
}

pub(super) fn is_page(file: &File) -> bool {
    is_one_of(PAGE_EXTENSIONS, file.path.extension())
}

fn decisions(folder: &Folder<'_>) -> Option<Candidate> {
    let is_named = is_one_of(DECISION_FOLDERS, &folder.path.name().to_lowercase());
    (is_named && folder.all.iter().any(|file| is_page(file)))
        .then(|| Candidate::declared(&folder.path, Role::Decisions, DECISIONS))
}

fn schema(folder: &Folder<'_>) -> Option<Candidate> {
    let file = match folder.first_of("schema.prisma structure.sql schema.sql") {
        Some(file) => file,
        None if folder.path.name() == "db" => folder.file("schema.rb")?,
        None => return None,
    };
    Some(Candidate::declared_file(
        &file.path,
        Role::Migrations,
        "database_schema",
    ))
}

fn migrations(folder: &Folder<'_>) -> Option<Candidate> {
    let name = folder.path.name().to_lowercase();
    let is_named = name.contains("migrat")
        || is_one_of("alembic liquibase flyway drizzle", &name)
        || folder.path.ends_with("db/changelog");
    if !is_named {
        return None;
    }
    // A guide to migrating, or the code that runs migrations, has the name but not the files.
    let steps = folder.all.iter().filter(|file| is_migration(folder, file));
    (steps.count() * 4 >= folder.all.len() || has_liquibase_changelog(folder))
        .then(|| Candidate::declared(&folder.path, Role::Migrations, "migrations_directory"))
}

fn is_migration(folder: &Folder<'_>, file: &File) -> bool {
    let extension = file.path.extension();
    let below = file.path.below(&folder.path).unwrap_or("");
    let is_in_sequence = below.split('/').any(is_numbered)
        || below.starts_with("versions/")
        || below.to_lowercase().contains("changelog");
    extension == "sql" || (is_one_of(MIGRATION_EXTENSIONS, extension) && is_in_sequence)
}

/// Names such as `0001_users`, Flyway's `V100__users` and SeaORM's `m20260101_users`.
fn is_numbered(name: &str) -> bool {
    let number = name.trim_start_matches(['V', 'U', 'm']);
    number.bytes().take_while(u8::is_ascii_digit).count() >= 3
}

fn has_liquibase_changelog(folder: &Folder<'_>) -> bool {
    let mut files = folder.with_extension("xml yml yaml");
    files.any(|file| folder.start_of(file, 512).contains("databaseChangeLog"))
}
