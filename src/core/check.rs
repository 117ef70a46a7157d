//! The one table of checks. It gives the order they run in, their stable names, SARIF's rules and
//! `docs/checks.md`.

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Run by `sot verify`.
    Registry,
    /// Run by `sot verify docs`.
    Documents,
    /// Run by `sot verify refs`.
    References,
    /// Reported beside a verdict or a proposal, and part of neither.
    Remarks,
}

/// What a breach of a check does before any policy applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Fails,
    Warns,
    FailsOrWarns,
    Advises,
    Informs,
}

macro_rules! checks {
    ($($group:ident { $($name:ident $code:literal $effect:ident $rule:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Check { $($($name,)*)* }

        pub const TABLE: &[Row] = &[
            $($(Row { check: Check::$name, group: Group::$group, code: $code, effect: Effect::$effect, rule: $rule },)*)*
        ];
    };
}

pub struct Row {
    pub check: Check,
    pub group: Group,
    pub code: &'static str,
    pub effect: Effect,
    pub rule: &'static str,
}

checks! {
    Registry {
        S1 "S1" Fails "Required fields are filled, values have the right type, and no key is unknown";
        S2 "S2" Fails "Ids are unique";
        S3 "S3" Fails "The registry is YAML that this version can read";
        S4 "S4" Fails "Values come from their vocabulary, and each strategy fits its location";
        R1 "R1" Fails "Each location, `api_spec` and `adr_dir` exists inside the project";
        R2 "R2" Warns "URLs answer (only with `--check-urls`)";
        R3 "R3" Fails "References between entries name known ids and form no cycle";
        R4 "R4" Warns "Each owner agrees with CODEOWNERS";
        C1 "C1" Warns "Every component that discovery finds is registered or dismissed";
        C2 "C2" Warns "No confirmation has lost its entry, and a change does not weaken the gate";
        C3 "C3" Fails "An entry whose location is gone is marked superseded";
        C4 "C4" Fails "The number of live entries equals `expected_count`";
        K1 "K1" Warns "Content matches its baseline, and no review is overdue";
        K2 "K2" Fails "`last_verified` is a plausible date";
        K3 "K3" FailsOrWarns "`drift_check` parses (fails), and its programs exist and succeed (warns)";
        K4 "K4" Fails "No two live entries share a location";
    }
    Documents {
        DocUnreadable "doc-unreadable" Fails "Each page, sidecar, ingest and record can be read";
        DocRule "doc-rule" Warns "Each DOCOWNERS rule is well formed and matches something";
        DocDrift "doc-drift" Warns "A doc changed when the files that it covers did";
        DocUnchecked "doc-unchecked" Warns "Each covered doc has a baseline to compare with";
        DocWeakened "doc-weakened" Warns "A change does not take a doc, claim or vault page out of the gate's sight (only with `--since` or `--staged`)";
        ClaimStale "claim-stale" Fails "A claim's evidence is unchanged";
        ClaimUnresolved "claim-unresolved" Fails "A claim's evidence can still be found";
        ClaimUnverifiable "claim-unverifiable" Warns "A claim's evidence can be read and compared here";
        ClaimReformatted "claim-reformatted" Warns "A claim's evidence was not reformatted";
        ClaimDuplicate "claim-duplicate" Fails "Claim ids are unique across pages";
        ClaimRemoved "claim-removed" Warns "A failing claim was not dropped from a page that is otherwise unchanged (only with `--since` or `--staged`)";
        PageChanged "page-changed" Warns "A page was not edited since its claims were stamped";
        SidecarOrphaned "sidecar-orphaned" Warns "Each sidecar still has its page";
        FigureNotFound "figure-not-found" Fails "Each figure and date stands in its source";
        SourceUnlinked "source-unlinked" Fails "Each figure and quotation in a vault names a source (only with `--strict`)";
        SourceMissing "source-missing" Fails "Each cited source exists, and a vault's lies inside `raw/`";
        SourceUnreadable "source-unreadable" Warns "Each cited source has text that can be searched here";
        SourceEdited "source-edited" Fails "No raw source was edited after a page was stamped";
        FingerprintInvalid "fingerprint-invalid" Fails "Each current vault page has a fixed fingerprint";
        MonitoredDrift "monitored-drift" Fails "Monitored paths match the fingerprint";
        MonitoredReformatted "monitored-reformatted" Warns "Monitored paths were not reformatted";
        MonitoredMissing "monitored-missing" Fails "Each monitored path matches a file";
        IndexStale "index-stale" Warns "A vault's `index.md` lists its pages as they are";
        QuoteNotFound "quote-not-found" Fails "Each quotation occurs in its source";
        QuoteElided "quote-elided" Warns "No quotation leaves words out";
        QuoteUnpaired "quote-unpaired" Warns "Each `verbatim` citation has a quotation that can be checked";
        ExtractNotFound "extract-not-found" Fails "Each extract occurs in the snapshot that its ingest pins";
        SnapshotUnverified "snapshot-unverified" Warns "The pinned snapshot is here, with the right hash and source";
        IngestInvalid "ingest-invalid" Fails "A Quotes section holds only well-formed extracts, under a pin";
        IngestRewritten "ingest-rewritten" Fails "A Quotes section only grew, and the pin is unchanged (only with `--since` or `--staged`)";
        UnquotedSources "unquoted-sources" Fails "A note cites few enough sources without a verified quotation";
    }
    References {
        LinkBroken "link-broken" Warns "Each link to a file or heading of this repository leads somewhere";
        PathGone "path-gone" Warns "No page names a path that the repository had and lost";
        NameGone "name-gone" Warns "No page names an identifier, flag, variable, target or script that the repository declared and lost";
    }
    Remarks {
        Rubric "rubric" Advises "A proposed entry says what it is, who owns it, why it is the authority and when it is stale";
        Friction "FRICTION" Informs "Something kept a run from checking all that it should";
        Anomaly "SOT_ANOMALY" Informs "A large project declares no component";
        Fault "ERROR" Informs "A step of the shadow pass failed";
    }
}

impl Check {
    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }

    pub fn code(self) -> &'static str {
        self.row().code
    }

    pub fn of(group: Group) -> impl Iterator<Item = Self> {
        TABLE
            .iter()
            .filter(move |row| row.group == group)
            .map(|row| row.check)
    }

    /// Those that a verdict can hold.
    pub fn gated() -> impl Iterator<Item = Self> {
        let rows = TABLE.iter().filter(|row| row.group != Group::Remarks);
        rows.map(|row| row.check)
    }

    pub fn named(code: &str) -> Option<Self> {
        TABLE
            .iter()
            .find(|row| row.code.eq_ignore_ascii_case(code))
            .map(|row| row.check)
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_words(effect: Effect) -> &'static str {
        match effect {
            Effect::Fails => "fails",
            Effect::Warns => "warns",
            Effect::FailsOrWarns => "fails or warns",
            Effect::Advises => "advises",
            Effect::Informs => "informs",
        }
    }

    #[test]
    fn the_docs_and_the_schema_list_every_check() {
        let docs = include_str!("../../docs/checks.md");
        let schema = include_str!("../../schema/registry.schema.json");
        for row in TABLE {
            let line = format!(
                "| `{}` | {} | {} |",
                row.code,
                row.rule,
                in_words(row.effect)
            );
            assert!(docs.contains(&line), "docs/checks.md lacks:\n{line}");
            assert_eq!(
                schema.contains(&format!("\"{}\"", row.code)),
                row.group != Group::Remarks,
                "{}",
                row.code
            );
        }
    }
}
