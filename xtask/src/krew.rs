//! krew manifests: a plugin's `krew.yaml`, plus the version and one platform per archive.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::platform::Platform;
use crate::workspace::{PLUGINS, VERSION, root};

#[derive(clap::Args)]
#[group(id = "manifests")]
pub struct Args {
    /// Where the archives will be downloaded from; the default suits a trial on this machine
    #[arg(long, value_name = "URL", default_value = "http://localhost:8000")]
    base_url: String,
    /// The folder of archives and manifests [default: dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| root().join("dist"))
    }
}

// krew ignores a misspelt field in silence, so the templates are read strictly.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Manifest {
    api_version: String,
    kind: String,
    metadata: Metadata,
    spec: Spec,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Metadata {
    name: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Spec {
    #[serde(skip_deserializing)]
    version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    homepage: Option<String>,
    short_description: String,
    description: String,
    caveats: String,
    #[serde(skip_deserializing)]
    platforms: Vec<Download>,
}

#[derive(Serialize)]
struct Download {
    selector: Selector,
    uri: String,
    sha256: String,
    bin: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Selector {
    match_labels: Platform,
}

/// Writes `<plugin>.yaml` and `SHA256SUMS` for every archive of this version in the folder.
pub fn run(args: &Args) -> Result<()> {
    let folder = args.folder();
    let base_url = args.base_url.trim_end_matches('/');
    ensure!(
        base_url.starts_with("https://") || base_url.starts_with("http://"),
        "--base-url must start with https:// or http://, which are all that krew downloads from"
    );
    let mut sums = String::new();
    for plugin in PLUGINS {
        let mut manifest = template(plugin)?;
        manifest.spec.version = VERSION.into();
        for platform in Platform::all() {
            let archive = platform.archive(plugin);
            if !folder.join(&archive).exists() {
                continue;
            }
            let sha256 = checksum(&folder.join(&archive))?;
            sums += &format!("{sha256}  {archive}\n");
            manifest.spec.platforms.push(Download {
                selector: Selector { match_labels: platform },
                uri: format!("{base_url}/{archive}"),
                sha256,
                bin: platform.binary(plugin),
            });
        }
        ensure!(
            !manifest.spec.platforms.is_empty(),
            "{} has no archive of {plugin} {VERSION}: run `cargo xtask dist`",
            folder.display()
        );
        let yaml = serde_saphyr::to_string(&manifest)?;
        write(&folder.join(format!("{plugin}.yaml")), &yaml)?;
    }
    write(&folder.join("SHA256SUMS"), &sums)
}

fn template(plugin: &str) -> Result<Manifest> {
    let path = root().join("plugins").join(plugin).join("krew.yaml");
    let context = || format!("cannot read {}", path.display());
    serde_saphyr::from_str(&fs::read_to_string(&path).with_context(context)?).with_context(context)
}

fn checksum(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let digest = Sha256::digest(bytes);
    Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
    println!("{}", path.display());
    Ok(())
}
