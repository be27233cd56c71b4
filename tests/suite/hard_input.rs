//! Input that cannot be used gets a true message, within a small address space.

use harness::Plugin;
use serde_json::json;

use crate::{PLUGINS, binary, csr, demo, files, gzip, list, plugin, tar, write};

/// csr-audit with 700 MB of address space, which is less than the object file limit.
fn confined() -> Plugin {
    let script = r#"ulimit -v 700000 && exec "$0" "$@""#;
    Plugin::new("/bin/sh").args(["-c", script]).arg(binary("csr-audit"))
}

#[test]
fn each_limit_is_refused_by_name() {
    let aliases: String =
        (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    let run = confined();
    let huge = std::fs::File::options()
        .write(true)
        .open(write(&run, "huge.json", list([csr("a")]).to_string()))
        .unwrap();
    huge.set_len((1 << 30) + 1).unwrap();
    write(&run, "deep.json", format!("{{\"kind\": \"List\", \"items\": {}", "[".repeat(1 << 20)));
    write(&run, "deep.yaml", format!("kind: List\nitems: {}", "[".repeat(1 << 20)));
    write(&run, "blocks.yaml", format!("kind: List\nitems:\n{}x\n", "- ".repeat(500)));
    write(&run, "aliases.yaml", format!("kind: List\na0: &a0 x\n{aliases}"));
    write(&run, "line.txt", format!("mapi_current_pending_csr 1\n{}", "x".repeat(17 << 20)));
    let limits = [
        ("huge.json", "object file limit of 1 GiB"),
        ("deep.json", "nesting limit of 128"),
        ("deep.yaml", "nesting limit of 128"),
        ("blocks.yaml", "nesting limit of 128"),
        ("aliases.yaml", "alias limit of 100 times"),
        ("line.txt", "line limit of 16 MiB"),
    ];
    for (file, limit) in limits {
        run.args(["-f", file]).run().assert_code(1).assert_stderr(file).assert_stderr(limit);
    }
}

#[test]
fn a_file_given_by_mistake_is_named_with_its_cause() {
    let whole = format!("{:#}", list([csr("a"), csr("b")]));
    let mistakes = [
        (String::new(), "it is empty"),
        ("NAME    AGE   SIGNERNAME\ncsr-a   5m    x\n".to_owned(), "add -o json or -o yaml"),
        ("Name:   csr-a\nLabels: <none>\n".to_owned(), "kubectl describe"),
        ("No resources found\n".to_owned(), "No resources found"),
        (json!({"kind": "Status", "message": "no"}).to_string(), "a server's error"),
        (whole[..whole.len() / 2].to_owned(), "truncated"),
        (format!("apiVersion: v1\nitems:\n- {}\n", csr("a")), "truncated"),
        (format!("{whole}\n$ "), "follows the JSON"),
        ("\0\u{1}\u{2}".to_owned(), "binary"),
    ];
    for name in PLUGINS {
        let run = plugin(name);
        for (content, cause) in &mistakes {
            write(&run, "given.txt", content);
            run.args(["-f", "given.txt"])
                .run()
                .assert_code(1)
                .assert_stderr("given.txt: ")
                .assert_stderr(cause);
        }
        run.args(["-f", "absent"]).run().assert_code(1).assert_stderr("absent: No such file");
    }
}

#[test]
fn a_truncated_archive_is_never_whole() {
    for name in PLUGINS {
        let (run, packed) = (plugin(name), tar(&files(&demo(name))));
        let compressed = gzip(&packed);
        let cuts = [
            &packed[..packed.len() - 1024],
            &packed[..700],
            &compressed[..compressed.len() / 2],
            &compressed[..compressed.len() - 4],
        ];
        for cut in cuts {
            write(&run, "cut", cut);
            run.args(["-f", "cut"]).run().assert_code(1).assert_stderr("truncated");
        }
    }
}

#[test]
fn a_link_loop_is_reported_and_the_rest_is_read() {
    let run = plugin("csr-audit");
    write(&run, "dump/csr.json", list([csr("a")]).to_string());
    std::os::unix::fs::symlink(".", run.dir().join("dump/again")).unwrap();
    std::os::unix::fs::symlink("self", run.dir().join("self")).unwrap();
    run.args(["-f", "dump"])
        .run()
        .assert_code(0)
        .assert_stdout("csr-a")
        .assert_stdout("symbolic link loop");
    run.args(["-f", "self"]).run().assert_code(1).assert_stderr("symbolic links");
}

#[test]
fn two_clusters_are_not_merged() {
    for name in PLUGINS {
        let run = plugin(name);
        for id in ["one", "two"] {
            let version = json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"}, "spec": {"clusterID": id}});
            write(
                &run,
                &format!(
                    "{id}/cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml"
                ),
                version.to_string(),
            );
        }
        run.args(["-f", "one", "-f", "two"])
            .run()
            .assert_code(1)
            .assert_stderr("different clusters");
        run.args(["-f", "."]).run().assert_code(1).assert_stderr("different clusters");
    }
}

#[test]
fn an_archive_from_a_later_release_says_so() {
    let archive =
        tar(&[("cluster-triage-manifest.json".to_owned(), br#"{"formatVersion": 99}"#.to_vec())]);
    plugin("fallback")
        .args(["-f", "-"])
        .stdin(archive)
        .run()
        .assert_code(1)
        .assert_stderr("format version 99");
}
