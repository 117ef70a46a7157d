use crate::support::*;

#[test]
fn the_index_alone_is_read() {
    let repo = Repo::confirmed_shop("");
    repo.write("cart/total.py", "unstaged")
        .write("cart/promised.py", "x")
        .sh("git add -N cart/promised.py");
    repo.assert_passes("--staged");
    repo.write("extra", "")
        .write(REGISTRY, repo.read(REGISTRY) + &entry("extra", "extra", ""))
        .sh("git add .sot");
    assert_has(repo.refused("verify --strict --staged"), "not staged");
    repo.write(REGISTRY, "[")
        .sh("git add .sot; git show HEAD:.sot/registry.yaml > .sot/registry.yaml");
    assert_eq!(repo.findings("--staged"), ["!S3"]);
}
