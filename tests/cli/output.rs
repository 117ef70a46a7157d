//! What each command prints, pinned by snapshots under a fixed clock.
//!
//! After a change to the output that is meant, run the tests with `INSTA_UPDATE=always` and read
//! the diff.

use crate::support::*;

const FORMATS: [&str; 6] = ["human", "json", "sarif", "github", "markdown", "gitlab"];

const ENTRIES: &str = r#"schema_version: "1.1"
entries:
  - id: cart
    kind: library
    boundary_type: path
    sot_location: cart/
    owner: "@shop/web"
    description: Adds up an order, with tax & <discounts>.
  - id: rates
    kind: data
    boundary_type: concern
    sot_location: rates.yaml#standard
    owner: "@shop/finance"
    description: The canonical tax rates.
    derived_from: [cart]
  - id: mailer
    kind: service
    boundary_type: component
    sot_location: mailer/
    owner: "@shop/web"
    description: Sends receipts.
    depends_on: [cart]
  - id: handbook
    kind: documentation
    boundary_type: concern
    sot_location: https://example.invalid/handbook
    owner: "@shop/finance"
    description: How refunds are approved.
    review_days: 30
"#;

const TOTAL: &str = "def total(items):\n    net = sum(items)\n    return net * 1.19\n";

fn on(repo: &Repo, day: &str) -> Repo {
    let moment = format!("{day}T09:00:00Z");
    repo.with("SOT_NOW", &moment)
        .with("GIT_AUTHOR_DATE", &moment)
        .with("GIT_COMMITTER_DATE", &moment)
}

/// A project with entries, a covered doc, a claim and a vault page, all of them confirmed.
fn confirmed() -> Repo {
    let repo = on(&Repo::new(), "2026-03-02");
    repo.write(REGISTRY, ENTRIES)
        .write("cart/total.py", TOTAL)
        .write("cart/coupon.py", "def redeem(code):\n    return 5\n")
        .write("mailer/send.py", "def send(receipt):\n    post(receipt)\n")
        .write("rates.yaml", "standard: 19\nreduced: 7\n")
        .write(
            "CODEOWNERS",
            "/cart/ @shop/web\n/mailer/ @shop/web\n/rates.yaml @shop/finance\n",
        )
        .write(".sot/DOCOWNERS", "docs/cart.md cart/\n")
        .write("docs/cart.md", "# Cart\n\nCall `redeem` before `total`.\n")
        .write("raw/survey.md", "Of 1,200 shoppers, 31% used a coupon.\n")
        .write(
            "wiki/coupons.md",
            "# Coupons\n\n> Monitored: cart/\n\n31% use one ([survey](../raw/survey.md)).\n",
        );
    repo.commit();
    repo.ok("confirm --all --note 'read the code'");
    repo.ok("confirm --doc docs/cart.md --note 'read the page'");
    repo.ok(
        "claims add docs/cart.md --statement 'Tax is 19%.' --evidence repo://cart/total.py#L2-L3",
    );
    repo.ok("vault stamp wiki/coupons.md");
    let id = repo.json("claims list")["claims"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    repo.edit(".sot/claims/docs/cart.json", &id, "claim_tax")
        .commit();
    repo
}

/// The same project two months on, with something wrong for each of them.
fn drifted() -> Repo {
    let repo = on(&confirmed(), "2026-05-04");
    repo.edit("cart/total.py", "1.19", "1.21")
        .write("cart/gift.py", "def wrap():\n    pass\n")
        .edit("wiki/coupons.md", "31%", "41%")
        .write("billing/package.json", r#"{"name": "billing"}"#);
    repo.sh("git rm -q cart/coupon.py; git mv mailer post");
    repo.commit();
    repo
}

/// The exit status and both streams, free of this machine's paths.
fn transcript(repo: &Repo, arguments: &str) -> String {
    let run = repo.sot(arguments);
    let text = format!(
        "$ sot {arguments}\nexit {}\n{}{}",
        run.code, run.out, run.err
    );
    text.replace(repo.root.to_str().unwrap(), "ROOT")
}

fn assert_text_and_json(repo: &Repo, name: &str, arguments: &str) {
    insta::assert_snapshot!(format!("{name}_text"), transcript(repo, arguments));
    insta::assert_snapshot!(
        format!("{name}_json"),
        transcript(repo, &format!("{arguments} --json"))
    );
}

#[test]
fn passing_verdicts() {
    let repo = confirmed();
    assert_text_and_json(&repo, "verify_pass", "verify");
    assert_text_and_json(&repo, "verify_docs_pass", "verify docs");
}

#[test]
fn the_registry_gate_in_each_format() {
    let repo = drifted();
    for format in FORMATS {
        let output = transcript(&repo, &format!("verify --strict --format {format}"));
        insta::assert_snapshot!(format!("verify_{format}"), output);
    }
}

#[test]
fn the_documents_gate_in_each_format() {
    let repo = drifted();
    for format in FORMATS {
        let output = transcript(&repo, &format!("verify docs --strict --format {format}"));
        insta::assert_snapshot!(format!("verify_docs_{format}"), output);
    }
}

#[test]
fn a_pull_request_that_inherits_and_weakens() {
    let repo = drifted();
    repo.sh("git checkout -qb topic");
    repo.edit(REGISTRY, "    review_days: 30\n", "")
        .edit("rates.yaml", "19", "21")
        .commit();
    assert_text_and_json(&repo, "verify_since", "verify --since main --fail-on K1");
}

#[test]
fn reviews_and_proposals() {
    let repo = drifted();
    assert_text_and_json(&repo, "review", "review");
    assert_text_and_json(&repo, "claims_list", "claims list");
    repo.ok("detect-propose");
    assert_text_and_json(&repo, "detect_propose", "detect-propose");
    insta::assert_snapshot!("patch", transcript(&repo, "detect-propose --patch"));
    assert_text_and_json(&repo, "consult_digest", "consult digest");
    assert_text_and_json(&repo, "confirm", "confirm cart --note checked");
}

#[test]
fn lookups() {
    let repo = confirmed();
    assert_text_and_json(&repo, "consult_list", "consult list");
    assert_text_and_json(&repo, "consult_get", "consult get rates");
    assert_text_and_json(&repo, "consult_path", "consult path cart/total.py");
    assert_text_and_json(&repo, "consult_search", "consult search tax");
    assert_text_and_json(&repo, "consult_graph", "consult graph");
    assert_text_and_json(&repo, "consult_codeowners", "consult codeowners");
}

#[test]
fn errors() {
    let repo = confirmed();
    assert_text_and_json(&repo, "unknown_id", "review carts");
    repo.edit(REGISTRY, "    kind: data\n", "   kind: data\n");
    assert_text_and_json(&repo, "invalid_registry", "consult list");
}
