//! Installing the programs that the live tests run.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::{self, root};

/// conda-forge packages that are installed together, if any of their programs is missing.
#[derive(Clone, Copy)]
pub struct Set {
    packages: &'static [&'static str],
    programs: &'static [&'static str],
}

pub const FOR_TESTS: &[Set] = &[
    Set {
        packages: &["kubernetes-server=1.34", "kubernetes-client=1.34", "etcd"],
        programs: &[
            "etcd",
            "etcdctl",
            "kube-apiserver",
            "kube-controller-manager",
            "kubeadm",
            "kubectl",
        ],
    },
    Set { packages: &["openshift-cli"], programs: &["oc"] },
    Set { packages: &["actionlint"], programs: &["actionlint"] },
];

pub const FOR_BENCHMARK: &[Set] = &[
    Set { packages: &["go-yq"], programs: &["yq"] },
    Set { packages: &["jq"], programs: &["jq"] },
    Set { packages: &["time"], programs: &["time"] },
];

pub fn install_missing(sets: &[Set]) -> Result<()> {
    let packages = missing_packages(sets);
    if packages.is_empty() {
        return Ok(());
    }
    let list = packages.join(" ");
    let installer = ["micromamba", "mamba", "conda"].into_iter().find_map(find);
    let installer = installer.with_context(|| {
        format!("the live tests need {list}: put their programs on PATH, or install micromamba, mamba or conda")
    })?;
    eprintln!("Installing {list} into {}", prefix().display());
    let exists = prefix().join("conda-meta").is_dir();
    workspace::run(
        Command::new(installer)
            .arg(if exists { "install" } else { "create" })
            .args(["--yes", "--quiet", "--override-channels", "--channel=conda-forge"])
            .arg("--prefix")
            .arg(prefix())
            .args(packages),
    )?;
    let left = missing_packages(sets).join(" ");
    ensure!(left.is_empty(), "programs of {left} are still missing");
    Ok(())
}

fn missing_packages(sets: &[Set]) -> Vec<&'static str> {
    sets.iter()
        .filter(|set| set.programs.iter().any(|name| find(name).is_none()))
        .flat_map(|set| set.packages.iter().copied())
        .collect()
}

fn prefix() -> PathBuf {
    root().join("target/tools")
}

/// Looks where the harness does. Using the harness here would make the demo wait for its build.
fn find(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let assets = env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from);
    assets
        .into_iter()
        .chain([prefix().join("bin")])
        .chain(env::split_paths(&path))
        .map(|folder| folder.join(name))
        .find(|file| file.is_file())
}
