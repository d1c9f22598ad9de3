//! Tests that need the corpora are reported as ignored where there are none.

fn main() {
    println!("cargo::rerun-if-env-changed=NEGSCOPE_DATA");
    println!("cargo::rustc-check-cfg=cfg(corpora)");
    if std::env::var_os("NEGSCOPE_DATA").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpora");
    }
}
