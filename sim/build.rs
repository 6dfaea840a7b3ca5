//! Sets `has_exec` for the computers on which achro can trace a program.

fn main() {
    let target = |name| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    println!("cargo::rerun-if-changed=build.rs");
    // `include_dir!` does not notice a new file.
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=src/web/page");
    println!("cargo::rerun-if-changed=src/modules/build/files");
    println!("cargo::rustc-check-cfg=cfg(has_exec)");
    if target("OS") == "linux" && ["x86_64", "aarch64"].contains(&&*target("ARCH")) && target("POINTER_WIDTH") == "64" {
        println!("cargo::rustc-cfg=has_exec");
    }
}
