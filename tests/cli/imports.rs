//! Entries that need entries of other repositories.

use std::net::TcpListener;

use crate::support::*;

const CHECKOUT: &str = "--repo bank=../bank";

fn contract(paths: &[&str]) -> String {
    let paths = paths
        .iter()
        .map(|path| format!("  {path}: {{get: {{responses: {{}}}}}}\n"));
    format!(
        "openapi: 3.0.0\ninfo: {{title: Bank, version: '1'}}\npaths:\n{}",
        paths.collect::<String>()
    )
}

/// A shop whose cart has `relation` to the API of a bank beside it. Nothing upstream is confirmed.
fn pair(relation: &str) -> (Repo, Repo) {
    let shop = Repo::new();
    let bank = shop.at("../bank");
    let api = entry(
        "api",
        "api.yaml",
        "kind: api\nowner: '@bank/core'\ndrift_strategy: interface-digest",
    );
    bank.write("api.yaml", contract(&["/pay", "/refund"]));
    bank.write("terms/a.txt", "a");
    bank.write(REGISTRY, registry_1_2(&[api, entry("terms", "terms/", "")]))
        .commit();

    let imports = format!(
        "imports:\n  bank: {{url: '{}', ref: main}}\nentries:",
        bank.url()
    );
    let cart = entry("cart", "cart/", &format!("{relation}: ['bank:api']"));
    shop.write("cart/a", "1").write(
        REGISTRY,
        registry_1_2(&[cart]).replace("entries:", &imports),
    );
    shop.commit();
    (shop, bank)
}

fn confirmed(relation: &str) -> (Repo, Repo) {
    let (shop, bank) = pair(relation);
    shop.ok(&format!("confirm cart --note first {CHECKOUT}"));
    shop.commit().assert_passes(CHECKOUT);
    (shop, bank)
}

fn url_of(shop: &Repo) -> String {
    shop.read(REGISTRY)
        .split("url: '")
        .nth(1)
        .unwrap()
        .split('\'')
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn a_consumer_hears_what_went_and_whom_to_ask() {
    let (shop, bank) = confirmed("depends_on");
    bank.write("api.yaml", contract(&["/pay", "/refund", "/void"]));
    shop.assert_passes(CHECKOUT);

    bank.write("api.yaml", contract(&["/pay"]));
    let said = shop.refused(&format!("verify --fail-on K1 {CHECKOUT}"));
    assert_has(&said, "removed GET /refund");
    assert_has(&said, "ask @bank/core");
    let finding = &shop.json(&format!("verify {CHECKOUT}"))["warnings"][0];
    assert_eq!(finding["interface"]["impact"], "breaking");
    assert_has(
        shop.ok(&format!("review {CHECKOUT}")),
        "removed GET /refund",
    );

    let command = said
        .split('`')
        .find(|part| part.starts_with("sot confirm"))
        .unwrap();
    shop.sh(&format!("{command} --note adapted"));
    shop.assert_passes(CHECKOUT);
}

#[test]
fn what_is_derived_falls_behind_even_an_addition() {
    let (shop, bank) = confirmed("derived_from");
    bank.write("api.yaml", contract(&["/pay", "/refund", "/void"]));
    assert_has(shop.ok(&format!("verify {CHECKOUT}")), "added GET /void");
}

#[test]
fn an_addition_that_was_confirmed_is_missed_when_it_goes() {
    let (shop, bank) = confirmed("depends_on");
    bank.write("api.yaml", contract(&["/pay", "/refund", "/void"]));
    shop.ok(&format!("confirm cart --note void {CHECKOUT}"));
    bank.write("api.yaml", contract(&["/pay", "/refund"]));
    assert_eq!(shop.findings(CHECKOUT), ["K1"]);
}

#[test]
fn an_upstream_with_no_interface_is_held_by_its_files() {
    let (shop, bank) = pair("depends_on");
    shop.edit(REGISTRY, "bank:api", "bank:terms");
    bank.edit(REGISTRY, "interface-digest", "content-digest");
    shop.edit(REGISTRY, "'bank:terms'", "'bank:terms', 'bank:api'");
    shop.ok(&format!("confirm cart --note first {CHECKOUT}"));
    bank.write("terms/b.txt", "b");
    shop.assert_passes(CHECKOUT);
    bank.write("terms/a.txt", "other")
        .write("api.yaml", "other");
    let said = shop.ok(&format!("verify {CHECKOUT}"));
    assert_has(&said, "changed a.txt");
    assert_has(&said, "changed api.yaml");
}

#[test]
fn nothing_upstream_passes_unseen() {
    type Change = fn(&Repo, &Repo);
    let cases: [(Change, &str); 8] = [
        (
            |_, bank| _ = bank.edit(REGISTRY, "id: api", "id: apis"),
            "!R3",
        ),
        (
            |_, bank| _ = bank.edit(REGISTRY, "kind: api", "kind: api\n    status: superseded"),
            "R3:retired",
        ),
        (|_, bank| _ = bank.sh("rm api.yaml"), "K1"),
        (
            |_, bank| _ = bank.write(REGISTRY, "entries: ["),
            "K1:skipped_no_baseline",
        ),
        (
            |_, bank| _ = bank.sh("rm -r .sot"),
            "K1:skipped_no_baseline",
        ),
        (
            |_, bank| _ = bank.edit(REGISTRY, "interface-digest", "temporal"),
            "K1:recipe_changed",
        ),
        (
            |shop, _| _ = shop.edit(REGISTRY, "ref: main", "ref: old"),
            "K1:recipe_changed",
        ),
        (
            |shop, _| _ = shop.sh("sed -i /refund/d .sot/confirmed/*/upstream/*"),
            "K1:bad_confirmation",
        ),
    ];
    for (change, expected) in cases {
        let (shop, bank) = confirmed("depends_on");
        change(&shop, &bank);
        assert_eq!(shop.findings(CHECKOUT), [expected]);
    }
}

#[test]
fn an_import_that_is_not_read_is_unchecked_even_in_a_pull_request() {
    let (shop, _) = confirmed("depends_on");
    assert_has(shop.refused("verify --since HEAD --fail-on K1"), "--fetch");
    assert_has(shop.ok("verify --repo bank=../nowhere"), "nowhere");

    let (shop, _) = pair("depends_on");
    assert_has(
        shop.sot("confirm cart --note first").err,
        "has not been fetched",
    );
    assert_has(
        shop.ok(&format!("verify {CHECKOUT}")),
        "never been confirmed",
    );
}

#[test]
fn a_local_id_of_the_same_spelling_wins() {
    let (shop, _) = pair("depends_on");
    shop.write("own/a", "").write(
        REGISTRY,
        shop.read(REGISTRY) + &entry("'bank:api'", "own/", ""),
    );
    shop.ok("confirm --all --note first");
    shop.assert_passes("");
}

#[test]
fn a_fetched_copy_is_shallow_runs_nothing_and_says_its_age() {
    let (shop, bank) = confirmed("depends_on");
    bank.write(".gitattributes", "* filter=trap\n").commit();
    shop.sh("mkdir -p $HOME; git config --global filter.trap.smudge 'touch $HOME/ran'");
    shop.assert_passes("--fetch");
    assert_eq!(shop.sh("git status --porcelain; ls $HOME"), "state\n");
    assert_eq!(
        shop.sh("cd $SOT_STATE_DIR/imports/*/repository; ls; git rev-list --all --count"),
        "1\n"
    );

    bank.write("api.yaml", contract(&["/pay"])).commit();
    let later = (chrono::Utc::now() + chrono::Duration::hours(73)).to_rfc3339();
    let later = shop.with("SOT_NOW", &later);
    assert_has(later.ok("verify"), "bank as fetched 3 days ago");
    assert_has(later.ok("verify --fetch"), "removed GET /refund");

    // An unreachable import is no pass, and what the last copy showed is still said.
    bank.sh("mv .git .gone");
    assert_eq!(shop.findings("--fetch"), ["K1:skipped_no_baseline", "K1"]);
    assert_has(
        shop.ok("verify --fetch"),
        "does not appear to be a git repository",
    );
}

#[test]
fn a_damaged_copy_is_fetched_anew() {
    let (shop, _) = confirmed("depends_on");
    shop.assert_passes("--fetch");
    shop.sh("rm -rf $SOT_STATE_DIR/imports/*/repository/.git/objects/*");
    assert_eq!(shop.findings(""), ["K1:skipped_no_baseline"]);
    shop.assert_passes("--fetch");
}

#[test]
fn a_project_below_the_top_of_its_repository_can_be_imported() {
    let (shop, bank) = pair("depends_on");
    bank.sh("mkdir core; git mv .sot api.yaml terms core");
    bank.commit();
    shop.edit(REGISTRY, "ref: main", "path: core");
    shop.ok("confirm cart --note first --fetch");
    shop.assert_passes(CHECKOUT);
    bank.write("core/api.yaml", contract(&["/pay"])).commit();
    assert_eq!(shop.findings("--fetch"), ["K1"]);
}

#[test]
fn a_url_is_never_an_option_or_a_command() {
    for url in ["--upload-pack=touch ran", "ext::touch ran"] {
        let (shop, _) = pair("depends_on");
        shop.edit(REGISTRY, &url_of(&shop), url);
        assert_has(shop.ok("verify --fetch"), "its `url` is no https");
        assert_eq!(shop.sh("find .. -name ran"), "");
    }
}

#[test]
fn a_server_that_never_answers_is_given_up_on() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let (shop, _) = pair("depends_on");
    shop.edit(
        REGISTRY,
        &url_of(&shop),
        &format!("git://{}/bank", silent.local_addr().unwrap()),
    );
    let said = shop.with("SOT_FETCH_MAX_SECONDS", "2").ok("verify --fetch");
    assert_has(said, "SOT_FETCH_MAX_SECONDS");
}

#[test]
fn dropping_a_reference_takes_the_owners_approval() {
    let (shop, _) = confirmed("depends_on");
    shop.edit(REGISTRY, "['bank:api']", "[]");
    assert_has(
        shop.ok("verify --since HEAD"),
        "no longer holds it to `bank:api`",
    );
    shop.ok("confirm cart --note 'pays by itself'");
    shop.assert_passes("--since HEAD");
    assert_has(shop.ok("confirm --prune"), "upstream/bank-api");
}

#[test]
fn a_checkout_is_found_by_any_relative_path() {
    let (shop, bank) = confirmed("depends_on");
    bank.write("api.yaml", contract(&["/pay"]));
    let said = shop.at("cart").ok("verify --repo bank=../../bank");
    assert_has(said, "removed GET /refund");
    shop.sh("echo deps > .git/info/exclude; mkdir deps; mv ../bank deps");
    let said = shop.ok("verify --repo bank=deps/bank");
    assert_has(said, "removed GET /refund");
}

#[test]
fn what_went_is_named_however_it_went() {
    let (shop, bank) = confirmed("depends_on");
    let said = || shop.refused(&format!("verify --fail-on K1 {CHECKOUT}"));
    bank.write("api.yaml", contract(&[]).replace("paths:", "paths: {}"));
    assert_has(said(), "removed GET /pay");

    bank.write("api.yaml", contract(&["/pay"]));
    shop.edit(REGISTRY, "ref: main", "ref: v2");
    assert_has(said(), "removed GET /refund");

    bank.edit(REGISTRY, "kind: api", "kind: api\n    status: superseded");
    assert_has(said(), "removed GET /refund");
    bank.edit(REGISTRY, "api.yaml", "api.yaml#/paths/~1refund");
    assert_has(said(), "has lost its location");
}

#[test]
fn confirming_says_what_it_accepts_and_an_old_copy_undoes_no_record() {
    let (shop, bank) = confirmed("depends_on");
    let earlier = (chrono::Utc::now() - chrono::Duration::hours(1)).to_rfc3339();
    shop.with("SOT_NOW", &earlier).ok("verify --fetch");
    bank.write("api.yaml", contract(&["/pay"])).commit();
    let run = shop.sot(&format!("confirm cart --note typo {CHECKOUT}"));
    assert_has(run.err, "`bank:api` has changed: removed GET /refund");

    let run = shop.sot("confirm cart --note again");
    assert_has(run.err, "newer than the fetched copy");
    assert_eq!(shop.sh("grep -r refund .sot/confirmed || true"), "");
}

#[test]
fn a_slip_in_the_name_of_a_checkout_lets_no_old_copy_answer() {
    let (shop, _) = confirmed("depends_on");
    shop.assert_passes("--fetch");
    let said = shop.refused("verify --fail-on K1 --repo bnak=../bank");
    assert_has(said, "did you mean `bank`?");
}
