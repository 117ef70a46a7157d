//! Which files are sources, and how a page links them.

use super::*;

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_source_has_to_be_a_file_inside_raw() {
    let (repo, header) = blank();
    repo.write("notes.md", TRIAL)
        .sh("ln -s ../notes.md raw/link.md");
    for target in ["../raw/absent.md", "../raw/../notes.md", "../raw/link.md"] {
        let body = format!("It ran for 75 minutes ([trial]({target})).");
        assert_eq!(
            found(repo.write(PAGE, page(&header, &body)), ""),
            "!source-missing",
            "{target}"
        );
    }
}

#[test]
fn a_binary_source_is_read_through_its_twin() {
    let (repo, header) = blank();
    repo.write("raw/scan.pdf", b"%PDF-1.7\0 75");
    repo.write(
        PAGE,
        page(&header, "It ran for 75 minutes ([scan](../raw/scan.pdf))."),
    );
    assert_eq!(found(&repo, ""), "source-unreadable");
    assert_eq!(found(repo.write("raw/scan.pdf.txt", TRIAL), ""), "");
    assert_eq!(found(repo.edit("raw/scan.pdf.txt", "75", "80"), ""), MISS);
}

#[test]
fn latin_1_and_utf_16_sources_are_read() {
    let (repo, header) = blank();
    let text = "\u{feff}Le débit a été mesuré: 75 litres.\n";
    let latin_1: Vec<u8> = text
        .chars()
        .filter_map(|character| u8::try_from(character).ok())
        .collect();
    let utf_16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for bytes in [latin_1, utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
        repo.write(SOURCE, bytes).write(
            PAGE,
            page(&header, "It says \"débit a été mesuré\" of 75 litres CITE."),
        );
        assert_eq!(found(&repo, ""), "");
        assert_eq!(found(repo.edit(PAGE, "75 litres", "57 litres"), ""), MISS);
    }
}

#[test]
fn a_wikilink_finds_its_source_by_any_ending_of_its_path() {
    let (repo, header) = blank();
    repo.write("raw/lab/Run 12.5.md", TRIAL)
        .write(".trash/trial.md", "");
    for link in [
        "[[trial]]",
        "[[Trial.md]]",
        "[[raw/trial]]",
        "[[/raw/trial]]",
        "[[../raw/trial]]",
        "[[trial#Day 2|the trial]]",
        "[[trial#^481516]]",
        "![[trial]]",
        "[[run 12.5]]",
        "[[lab/Run 12.5]]",
    ] {
        for (minutes, wanted) in [(75, ""), (76, MISS)] {
            let body = format!("It ran for {minutes} minutes ({link}).");
            repo.write(PAGE, page(&header, &body));
            assert_eq!(found(&repo, ""), wanted, "{body}");
        }
        let body = format!("It moved 4,350 litres, see {link}.");
        repo.write(PAGE, page(&format!("> Raw: {link}"), &body));
        assert_eq!(found(&repo, "--sources page"), "", "{link}");
    }
}

#[test]
fn a_wikilink_to_anything_else_grounds_nothing() {
    assert_prose(&[
        ("See [[plans for 2031]] and ![[chart.png|300]].", ""),
        ("It ran for 75 minutes ([[pump]]).", UNLINKED),
        ("It ran for 75 minutes ([[rial]]).", UNLINKED),
        ("It ran for 75 minutes ([[raw/gone]]).", "!source-missing"),
        ("| A | B |\n|-|-|\n| 76 | [[trial\\|log]] |", MISS),
    ]);
}

#[test]
fn a_name_that_several_files_have_is_never_guessed() {
    let (repo, header) = blank();
    repo.write("archive/trial.md", "# Trial\n");
    let claim = page(&header, "It ran for 75 minutes ([[trial]]).");
    assert_eq!(found(repo.write(PAGE, &claim), ""), "!source-missing");
    assert_has(repo.ok("verify docs"), "`archive/trial.md`, `raw/trial.md`");
    repo.write(PAGE, page(&header, "See also [[trial]]."));
    assert_eq!(found(&repo, ""), "", "no claim rests on it");
    repo.write(PAGE, page("> Raw: [[trial]]", "It moved 4,350 litres."));
    assert_eq!(found(&repo, "--sources page"), "", "only one is raw");
    repo.write("raw/old/trial.md", TRIAL);
    assert_eq!(found(&repo, "--sources page"), "!source-missing");
}

#[test]
fn a_vault_that_loses_its_sources_fails_here_as_in_a_clone() {
    for change in [
        "git mv raw sources",
        "git rm -rq raw",
        "echo raw > .gitignore; git rm -rq --cached raw",
    ] {
        let repo = stamped();
        repo.sh(change);
        repo.commit();
        assert_eq!(found(&repo, ""), "!source-missing", "{change}");
        assert_eq!(found(&repo.cloned(""), ""), "!source-missing", "{change}");
        let says_ignored = repo.ok("verify docs").contains("is ignored");
        assert_eq!(says_ignored, change.contains("ignore"), "{change}");
    }
}

#[test]
fn an_ordinary_wiki_is_no_vault() {
    let repo = Repo::new();
    repo.write(PAGE, page("> Status: Draft", "It has 12 valves."))
        .write(".gitignore", "raw/\n")
        .write(SOURCE, TRIAL)
        .commit();
    assert_eq!(repo.json("verify docs")["error"], "no_documents");
}
