//! Windows gives a program's first thread 1 MB of stack. The limits on nesting in the parsers were
//! chosen for the 8 MB of other systems.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc") {
        println!("cargo::rustc-link-arg=/STACK:{}", 8 << 20);
    }
}
