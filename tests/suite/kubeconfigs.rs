//! Real kubectl and a plugin get the same kubeconfig for the real API server, and must agree.
//! The rows in which they differ are those that docs/connecting.md lists.

use std::fs;
use std::path::{Path, PathBuf};

use harness::{ControlPlane, Leaf, Pki, Plugin, programs};
use serde_json::{Value, json};

use self::Outcome::{BothAccept, BothRefuse, OnlyKubectlAccepts, OnlyWeAccept};
use crate::proxies::{self, Kind};
use crate::{encode, plugin};

/// With what the plugin must say, if it refuses.
#[derive(Clone, Copy)]
enum Outcome {
    BothAccept,
    BothRefuse(&'static str),
    OnlyWeAccept,
    OnlyKubectlAccepts(&'static str),
}

/// As people make them. Each `NAME.crt` that is not a CA is served for `NAME.test`.
const SERVER_CERTIFICATES: &str = r#"
ec() { echo "-newkey ec -pkeyopt ec_paramgen_curve:$1"; }
own() { n=$1; shift; openssl req -x509 -nodes -keyout $n.key -out $n.crt -subj /CN=$n -days 9 "$@"; }
sign() {
  n=$1 ca=$2 key=$3 more=$4; shift 4
  openssl req -new -nodes $key -keyout $n.key -out $n.csr -subj /CN=$n.test
  printf "$more\n" >$n.ext
  openssl x509 -req -in $n.csr -CA $ca.crt -CAkey $ca.key -set_serial 1 -out $n.crt -extfile $n.ext -days 9 "$@"
}
p256=$(ec P-256)
for n in self-signed other-name; do own $n $p256 -addext subjectAltName=DNS:self-signed.test; done
own client-only $p256 -addext subjectAltName=DNS:client-only.test -addext extendedKeyUsage=clientAuth
own ca $p256
own p521-ca $(ec P-521)
sign p521 p521-ca "$(ec P-521)" subjectAltName=DNS:p521.test -sha512
sign p521-sha256 p521-ca "$p256" subjectAltName=DNS:p521-sha256.test -sha256
sign p521-sha384 p521-ca "$p256" subjectAltName=DNS:p521-sha384.test -sha384
sign leaf ca "$p256" 'subjectAltName=DNS:leaf.test\nbasicConstraints=CA:FALSE'
sign by-leaf leaf "$p256" subjectAltName=DNS:by-leaf.test
sign no-san ca "$p256" basicConstraints=CA:FALSE
sign rsa ca "-newkey rsa:2048" subjectAltName=DNS:rsa.test
sign rsa-1024 ca "-newkey rsa:1024" subjectAltName=DNS:rsa-1024.test
sign ed25519 ca "-newkey ed25519" subjectAltName=DNS:ed25519.test
sign p256-sha512 ca "$p256" subjectAltName=DNS:p256-sha512.test -sha512
sign ca-as-leaf ca "$p256" 'subjectAltName=DNS:ca-as-leaf.test\nbasicConstraints=CA:TRUE'
sign middle-ca ca "$p256" basicConstraints=CA:TRUE
sign chained middle-ca "$p256" subjectAltName=DNS:chained.test
cat middle-ca.crt >>chained.crt
sign expired-ca ca "$p256" basicConstraints=CA:TRUE -days 0
sign by-expired expired-ca "$p256" subjectAltName=DNS:by-expired.test
mkdir twin; cd twin; own p521-ca $(ec P-521)
"#;

/// Without extensions, `openssl x509 -req` before 3.2 makes X.509 v1. `$1` holds the cluster's CA.
const CLIENT_CERTIFICATES: &str = r#"
sign() {
  openssl req -new -key $2.key -out $2.csr -subj /O=system:masters/CN=$2
  openssl x509 -req -in $2.csr -CA $1/ca.crt -CAkey $1/ca.key -set_serial 1 -out $2.crt -days 9
}
openssl genrsa -traditional -out u-rsa.key 2048
openssl ecparam -genkey -name prime256v1 -out u-p256.key
openssl ecparam -genkey -name secp521r1 -out u-p521.key
openssl genpkey -algorithm ed25519 -out u-ed25519.key
for n in u-rsa u-p256 u-p521 u-ed25519; do sign "$1" $n; done
openssl pkcs8 -topk8 -nocrypt -in u-p521.key -out u-p521-pkcs8.key
openssl pkcs8 -topk8 -passout pass:word -in u-p256.key -out u-locked.key
cat u-p256.crt u-p256.key >u-both.pem
"#;

struct Table {
    plane: ControlPlane,
    /// Holds the kubeconfigs, and the files that they name.
    folder: PathBuf,
    token: String,
    failures: Vec<String>,
}

fn shell(folder: &Path, script: &str, argument: &Path) {
    let openssl = programs::find("openssl").unwrap();
    let path = format!("{}:/usr/bin:/bin", openssl.parent().unwrap().display());
    let shell = Plugin::new("/bin/sh").env("PATH", path).current_dir(folder);
    shell.args(["-ec", script, "sh"]).arg(argument).run().assert_code(0);
}

impl Table {
    fn start() -> Option<Self> {
        programs::require("openssl")?;
        // The same path in every run, since the harness caches a prepared etcd by the flags.
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kubeconfigs");
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        shell(&folder, SERVER_CERTIFICATES, &folder);
        let dated = Pki::new("dated");
        dated.ca().write(&folder, "dated-ca");
        for (name, years) in [("expired", [2020, 2021]), ("early", [2200, 2201])] {
            let [from, until] =
                years.map(|year| format!("{year}-01-01T00:00:00Z").parse().unwrap());
            let leaf = Leaf::new(name).sans([format!("{name}.test")]).server().valid(from, until);
            dated.issue(&leaf).write(&folder, name);
        }
        let mut options = ControlPlane::options().without_openshift();
        for (file, _) in crate::files(&folder) {
            if let Some(name) = file.strip_suffix(".crt").filter(|name| !name.ends_with("ca")) {
                let path = folder.join(name).display().to_string();
                options = options
                    .api_flag(format!("--tls-sni-cert-key={path}.crt,{path}.key:{name}.test"));
            }
        }
        let plane = options.start()?;
        shell(&folder, CLIENT_CERTIFICATES, plane.dir());
        fs::copy(plane.dir().join("ca.crt"), folder.join("cluster.crt")).unwrap();
        let rules = json!([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]);
        let token = plane.token_user("robot").allow(&rules).token().to_owned();
        Some(Self { plane, folder, token, failures: Vec::new() })
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap()
    }

    fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        fs::write(self.folder.join(file), text).unwrap();
    }

    /// `cluster` changes the fields of one that works. A null takes a field away.
    fn kubeconfig(&self, cluster: Value, user: Value) -> Value {
        let mut fields =
            json!({"server": self.plane.url(), "certificate-authority": "cluster.crt"});
        fields.as_object_mut().unwrap().extend(cluster.as_object().unwrap().clone());
        assert!(fields["server"].as_str().unwrap().contains("127.0.0.1:"));
        json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": fields}],
            "users": [{"name": "u", "user": user}],
        })
    }

    fn cluster(&mut self, name: &str, cluster: Value, outcome: Outcome) {
        let kubeconfig = self.kubeconfig(cluster, json!({"token": self.token}));
        self.row(name, kubeconfig.to_string(), Plugin::clone, outcome);
    }

    fn user(&mut self, name: &str, user: Value, outcome: Outcome) {
        self.row(name, self.kubeconfig(json!({}), user).to_string(), Plugin::clone, outcome);
    }

    fn row(
        &mut self,
        name: &str,
        file: impl AsRef<[u8]>,
        change: impl Fn(&Plugin) -> Plugin,
        outcome: Outcome,
    ) {
        self.write("config", file);
        let list = ["get", "--raw=/apis/certificates.k8s.io/v1/certificatesigningrequests"];
        let kubectl = Plugin::new(programs::find("kubectl").unwrap()).args(list);
        let [theirs, ours] = [kubectl, plugin("csr-audit").arg("-v=9")]
            .map(|it| change(&it.kubeconfig(self.folder.join("config"))).spawn())
            .map(harness::Running::wait);
        let (they_accept, refusal) = match outcome {
            BothAccept => (true, None),
            BothRefuse(words) => (false, Some(words)),
            OnlyWeAccept => (false, None),
            OnlyKubectlAccepts(words) => (true, Some(words)),
        };
        let said = format!("{}{}", ours.stdout, ours.stderr);
        let is_right = (theirs.code == 0) == they_accept
            && refusal
                .map_or(ours.code == 0, |words| ours.code == 1 && ours.stderr.contains(words))
            && !said.contains(&self.token[self.token.len() - 40..])
            && !said.contains("CANARY");
        if !is_right {
            let last = ours.stderr.lines().last().unwrap_or_default();
            let kubectl = format!("kubectl: {} {}", theirs.code, theirs.stderr.trim());
            self.failures.push(format!("{name}\n  {kubectl}\n  plugin: {} {last}", ours.code));
        }
    }
}

#[test]
fn kubectl_and_a_plugin_agree_on_each_kubeconfig() {
    let Some(mut table) = Table::start() else { return };
    for rows in [servers, authorities, tokens, client_certificates, helpers, proxied, flags, files]
    {
        rows(&mut table);
    }
    assert!(table.failures.is_empty(), "{}", table.failures.join("\n"));
}

const UNKNOWN: Outcome = BothRefuse("signed by an unknown authority");
const WRONG_NAME: Outcome = BothRefuse("is not valid for the name");
const UNAUTHORIZED: Outcome = BothRefuse("log in again");

fn servers(table: &mut Table) {
    let expired = BothRefuse("expired at 2021-01-01");
    for (served, trusted, outcome) in [
        ("self-signed", "self-signed", BothAccept),
        ("self-signed", "other-name", BothRefuse("is a CA certificate")),
        ("other-name", "other-name", WRONG_NAME),
        ("client-only", "client-only", BothRefuse("is not meant for a server")),
        ("leaf", "ca", BothAccept),
        ("leaf", "leaf", BothAccept),
        ("leaf", "rsa", UNKNOWN),
        ("leaf", "cluster", UNKNOWN),
        ("by-leaf", "leaf", UNKNOWN),
        ("unlisted", "cluster", WRONG_NAME),
        ("no-san", "ca", WRONG_NAME),
        ("no-san", "no-san", WRONG_NAME),
        ("expired", "dated-ca", expired),
        ("expired", "expired", expired),
        ("early", "dated-ca", BothRefuse("is not valid before 2200")),
        ("early", "early", BothRefuse("is not valid before 2200")),
        ("by-expired", "expired-ca", BothRefuse("its certificate authority has expired")),
        ("chained", "ca", BothAccept),
        ("chained", "middle-ca", BothAccept),
        ("p521", "p521-ca", BothAccept),
        ("p521", "p521", BothAccept),
        ("p521", "twin/p521-ca", UNKNOWN),
        ("p521-sha256", "p521-ca", BothAccept),
        ("p521-sha384", "p521-ca", BothAccept),
        ("rsa", "ca", BothAccept),
        ("ed25519", "ca", BothAccept),
        ("rsa-1024", "ca", OnlyKubectlAccepts("certificate")),
        ("p256-sha512", "ca", OnlyKubectlAccepts("certificate")),
        ("ca-as-leaf", "ca", OnlyKubectlAccepts("is a CA certificate")),
    ] {
        let cluster = json!({"tls-server-name": format!("{served}.test"), "certificate-authority": format!("{trusted}.crt")});
        table.cluster(&format!("{served} is served and {trusted} is trusted"), cluster, outcome);
    }
    for served in ["expired", "other-name", "p521"] {
        let cluster = json!({"tls-server-name": format!("{served}.test"), "certificate-authority": null, "insecure-skip-tls-verify": true});
        table.cluster(&format!("{served} is not checked"), cluster, BothAccept);
    }
}

fn authorities(table: &mut Table) {
    let (ca, address) = (table.read("cluster.crt"), table.plane.url().replace("https://", ""));
    let data = |pem: &str| json!({"certificate-authority": null, "certificate-authority-data": encode(pem)});
    let bundle =
        format!("# ours\n{}{}{ca}", table.read("expired-ca.crt"), table.read("u-p256.key"));
    let empty = json!({"tls-server-name": "", "certificate-authority-data": "", "proxy-url": ""});
    for (name, cluster, outcome) in [
        ("CA data", data(&ca), BothAccept),
        ("CA with CRLF", data(&ca.replace('\n', "\r\n")), BothAccept),
        ("CA among other things", data(&bundle), BothAccept),
        ("CA that is no PEM", data("hello"), BothRefuse("authority-data holds no PEM certificate")),
        (
            "CA file that is a key",
            json!({"certificate-authority": "ca.key"}),
            BothRefuse("ca.key holds no PEM certificate"),
        ),
        ("empty cluster fields", empty, BothAccept),
        (
            "empty CA path",
            json!({"certificate-authority": "", "certificate-authority-data": encode(&ca)}),
            BothAccept,
        ),
        (
            "CA twice",
            json!({"certificate-authority-data": encode(&ca)}),
            BothRefuse("are both set"),
        ),
        ("CA and insecure", json!({"insecure-skip-tls-verify": true}), BothRefuse("are both set")),
        (
            "CA file missing",
            json!({"certificate-authority": "gone"}),
            BothRefuse("gone: No such file"),
        ),
        ("no CA", json!({"certificate-authority": null}), UNKNOWN),
        ("empty CA alone", data(""), UNKNOWN),
        ("an address as the name", json!({"tls-server-name": "127.0.0.1"}), BothAccept),
        ("another address as the name", json!({"tls-server-name": "127.0.0.2"}), WRONG_NAME),
        ("no scheme", json!({"server": address}), OnlyWeAccept),
        ("a final slash", json!({"server": format!("https://{address}/")}), BothAccept),
        (
            "a password in the URL",
            json!({"server": format!("https://joe:CANARY@{address}")}),
            OnlyWeAccept,
        ),
        (
            "a password in a URL that is refused",
            json!({"server": format!("ftp://joe:CANARY@{address}")}),
            BothRefuse("is not an http or https URL"),
        ),
        ("http to a TLS port", json!({"server": format!("http://{address}")}), BothRefuse("400")),
        ("no compression", json!({"disable-compression": true}), BothAccept),
    ] {
        table.cluster(name, cluster, outcome);
    }
    for (name, trusted, outcome) in
        [("the system's roots", None, BothAccept), ("a CA hides them", Some("ca.crt"), UNKNOWN)]
    {
        let file = table
            .kubeconfig(json!({"certificate-authority": trusted}), json!({"token": table.token}));
        let roots = table.folder.join("cluster.crt");
        if cfg!(target_os = "linux") {
            table.row(name, file.to_string(), |it| it.env("SSL_CERT_FILE", &roots), outcome);
        }
    }
}

fn tokens(table: &mut Table) {
    let token = table.token.clone();
    for (file, text) in [
        ("lf", format!("{token}\n")),
        ("crlf", format!(" {token}\r\n")),
        ("stale", "CANARY".into()),
        ("empty", "\n".into()),
        ("pasted", format!("$ cat token\n{token}\n")),
    ] {
        table.write(file, text);
    }
    let line_end = BothRefuse("the token holds a line end");
    let oidc = |config| json!({"auth-provider": {"name": "oidc", "config": config}});
    for (name, user, outcome) in [
        ("token", json!({"token": token}), BothAccept),
        ("wrong token", json!({"token": "CANARY"}), UNAUTHORIZED),
        ("no credentials", json!({}), BothRefuse("system:anonymous")),
        ("token and CR", json!({"token": format!("{token}\r")}), line_end),
        ("token and LF", json!({"token": format!("{token}\n")}), line_end),
        ("token and a space", json!({"token": format!("{token} ")}), BothAccept),
        ("tokenFile and LF", json!({"tokenFile": "lf"}), BothAccept),
        ("tokenFile and CRLF", json!({"tokenFile": "crlf"}), BothAccept),
        ("stale token beside tokenFile", json!({"token": "CANARY", "tokenFile": "lf"}), BothAccept),
        (
            "token beside stale tokenFile",
            json!({"token": token, "tokenFile": "stale"}),
            UNAUTHORIZED,
        ),
        (
            "token beside missing tokenFile",
            json!({"token": token, "tokenFile": "gone"}),
            BothAccept,
        ),
        ("token beside empty tokenFile", json!({"token": token, "tokenFile": "empty"}), BothAccept),
        ("missing tokenFile", json!({"tokenFile": "gone"}), BothRefuse("gone: No such file")),
        ("empty tokenFile", json!({"tokenFile": "empty"}), BothRefuse("it is empty")),
        (
            "tokenFile with a shell prompt",
            json!({"tokenFile": "pasted"}),
            BothRefuse("/pasted: the token holds a line end"),
        ),
        ("empty token beside tokenFile", json!({"token": "", "tokenFile": "lf"}), BothAccept),
        (
            "empty user fields",
            json!({"token": token, "tokenFile": "", "username": "", "password": "", "as": "", "as-uid": "",
            "client-certificate": "", "client-certificate-data": "", "client-key": "", "client-key-data": ""}),
            BothAccept,
        ),
        (
            "token and password",
            json!({"token": token, "username": "u", "password": "CANARY"}),
            BothRefuse("both a token and"),
        ),
        (
            "impersonation without the right",
            json!({"token": token, "as": "admin"}),
            BothRefuse("cannot impersonate"),
        ),
        (
            "oidc",
            oidc(json!({"id-token": token, "client-id": "c", "idp-issuer-url": table.plane.url()})),
            BothAccept,
        ),
        (
            "gcp",
            json!({"auth-provider": {"name": "gcp", "config": {"access-token": token}}}),
            BothRefuse("no auth-provider"),
        ),
    ] {
        table.user(name, user, outcome);
    }
}

fn client_certificates(table: &mut Table) {
    let pair = |chain: &str, key: &str| json!({"client-certificate": chain, "client-key": key});
    let with = |more: Value| {
        let mut user = pair("u-p256.crt", "u-p256.key");
        user.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        user
    };
    let data = json!({"client-certificate-data": encode(table.read("u-rsa.crt")), "client-key-data": encode(table.read("u-rsa.key"))});
    for (name, user, outcome) in [
        ("v1 RSA", pair("u-rsa.crt", "u-rsa.key"), BothAccept),
        ("v1 RSA as data", data.clone(), BothAccept),
        ("v1 P-256, with EC PARAMETERS", pair("u-p256.crt", "u-p256.key"), BothAccept),
        ("P-521", pair("u-p521.crt", "u-p521.key"), BothAccept),
        ("P-521 in PKCS #8", pair("u-p521.crt", "u-p521-pkcs8.key"), BothAccept),
        ("Ed25519", pair("u-ed25519.crt", "u-ed25519.key"), BothAccept),
        ("both in one file", pair("u-both.pem", "u-both.pem"), BothAccept),
        (
            "another's key",
            pair("u-p256.crt", "leaf.key"),
            BothRefuse("leaf.key does not belong to client-certificate"),
        ),
        (
            "a key as the certificate",
            pair("leaf.key", "u-p256.key"),
            BothRefuse("leaf.key is not a PEM certificate"),
        ),
        ("another's P-521 key", pair("u-p521.crt", "p521.key"), BothRefuse("does not belong")),
        (
            "a key with a passphrase",
            pair("u-p256.crt", "u-locked.key"),
            BothRefuse("u-locked.key is not a PEM private key, or it has a passphrase"),
        ),
        ("no key", pair("u-p256.crt", ""), BothRefuse("has no client-key")),
        ("another CA's", pair("leaf.crt", "leaf.key"), UNAUTHORIZED),
        ("as file and data", with(data), BothRefuse("are both set")),
        (
            "a key alone beside a token",
            json!({"client-key": "u-p256.key", "token": table.token}),
            BothAccept,
        ),
        ("an empty token beside it", with(json!({"token": ""})), BothAccept),
        ("a helper beside it is not run", with(json!({"exec": exec("exit 7")})), BothAccept),
        (
            "impersonation",
            with(
                json!({"as": "guest", "as-groups": ["system:masters"], "as-user-extra": {"a/b": ["c"]}}),
            ),
            BothAccept,
        ),
        ("impersonating a guest", with(json!({"as": "guest"})), BothRefuse("user guest may not")),
    ] {
        table.user(&format!("client certificate: {name}"), user, outcome);
    }
}

const V1: &str = "client.authentication.k8s.io/v1";

pub fn exec(script: &str) -> Value {
    json!({"apiVersion": V1, "command": "/bin/sh", "args": ["-c", script], "interactiveMode": "IfAvailable"})
}

pub fn credential(status: Value) -> Value {
    json!({"apiVersion": V1, "kind": "ExecCredential", "status": status})
}

fn helpers(table: &mut Table) {
    let print = |output: Value| format!("printf %s '{output}'");
    let grant = |status| exec(&print(credential(status)));
    let good = print(credential(json!({"token": table.token})));
    let changed = |script: &str, more: Value| {
        let mut exec = exec(script);
        exec.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        exec
    };
    let is_told = |text: &str| format!("case $KUBERNETES_EXEC_INFO in *'{text}'*) {good};; esac");
    let (chain, key) = (table.read("u-p256.crt"), table.read("u-p256.key"));
    std::os::unix::fs::symlink("/bin/sh", table.folder.join("sh")).unwrap();
    let beta = json!({"apiVersion": format!("{V1}beta1"), "interactiveMode": null});
    for (name, exec, outcome) in [
        ("token", exec(&good), BothAccept),
        ("v1beta1", changed(&good.replace(V1, &format!("{V1}beta1")), beta.clone()), BothAccept),
        ("answers in another version", changed(&good, beta), BothRefuse("apiVersion")),
        (
            "v1alpha1",
            changed(&good, json!({"apiVersion": format!("{V1}alpha1")})),
            BothRefuse("v1alpha1"),
        ),
        (
            "certificate",
            grant(json!({"clientCertificateData": chain, "clientKeyData": key})),
            BothAccept,
        ),
        (
            "certificate without key",
            grant(json!({"clientCertificateData": chain})),
            BothRefuse("neither"),
        ),
        ("nothing", grant(json!({"token": ""})), BothRefuse("neither")),
        (
            "past its expiry",
            grant(json!({"token": table.token, "expirationTimestamp": "2020-01-01T00:00:00Z"})),
            BothAccept,
        ),
        (
            "token and CR",
            grant(json!({"token": format!("{}\r", table.token)})),
            BothRefuse("line end"),
        ),
        ("wrong token", grant(json!({"token": "CANARY"})), UNAUTHORIZED),
        ("prints something else", exec("echo CANARY"), BothRefuse("no valid ExecCredential")),
        ("fails", exec(&format!("{good}; exit 7")), BothRefuse("exit status: 7")),
        (
            "not installed",
            changed("", json!({"command": "gone", "installHint": "Ask IT"})),
            BothRefuse("was not found. Ask IT"),
        ),
        ("beside the kubeconfig", changed(&good, json!({"command": "./sh"})), BothAccept),
        (
            "env",
            changed(
                &format!("test $A = b && {good}"),
                json!({"env": [{"name": "A", "value": "b"}]}),
            ),
            BothAccept,
        ),
        ("told that there is no terminal", exec(&is_told(r#""interactive":false"#)), BothAccept),
        (
            "told of the cluster",
            changed(&is_told("certificate-authority-data"), json!({"provideClusterInfo": true})),
            BothAccept,
        ),
        (
            "needs a terminal",
            changed(&good, json!({"interactiveMode": "Always"})),
            BothRefuse("needs a terminal"),
        ),
        (
            "v1 without interactiveMode",
            changed(&good, json!({"interactiveMode": null})),
            OnlyWeAccept,
        ),
        (
            "answers without apiVersion",
            exec(&print(json!({"status": {"token": table.token}}))),
            OnlyWeAccept,
        ),
    ] {
        table.user(&format!("helper: {name}"), json!({"exec": exec}), outcome);
    }
    table.user(
        "a token beside a helper",
        json!({"token": table.token, "exec": exec("exit 7")}),
        BothAccept,
    );
    table.user(
        "an empty token beside a helper",
        json!({"token": "", "exec": exec(&good)}),
        BothAccept,
    );
}

fn proxied(table: &mut Table) {
    let target = table.plane.url().replace("https://", "");
    let refused = BothRefuse("proxy 127.0.0.1:");
    for (kind, scheme) in [(Kind::Http, "http"), (Kind::Socks, "socks5")] {
        let open = proxies::start(kind, None, &target);
        let locked = proxies::start(kind, Some("corp\\joe:CANARY/@:"), &target);
        for (name, login, address, outcome) in [
            ("open", "", open, BothAccept),
            ("password", "corp%5Cjoe:CANARY%2F%40:@", locked, BothAccept),
            ("wrong password", "joe:CANARY@", locked, refused),
            ("no password", "", locked, refused),
            ("password with a bare slash", "joe:CANARY/x@", locked, BothRefuse("is not a URL")),
        ] {
            let cluster = json!({"proxy-url": format!("{scheme}://{login}{address}")});
            table.cluster(&format!("{scheme} proxy: {name}"), cluster, outcome);
        }
        let cluster =
            json!({"proxy-url": format!("{scheme}://{open}"), "certificate-authority": "ca.crt"});
        table.cluster(&format!("{scheme} proxy: another CA"), cluster, UNKNOWN);
    }
    let cluster = json!({"proxy-url": format!("ftp://{target}")});
    table.cluster("ftp proxy", cluster, BothRefuse("the proxy's scheme"));
}

fn flags(table: &mut Table) {
    let token = format!("--token={}", table.token);
    let (with_cr, server) = (format!("{token}\r"), format!("--server={}", table.plane.url()));
    let ca = format!("--certificate-authority={}", table.folder.join("cluster.crt").display());
    let (good, insecure) = (json!({"token": table.token}), "--insecure-skip-tls-verify");
    for (name, user, flags, outcome) in [
        ("over a token", json!({"token": "CANARY"}), vec![&*token], BothAccept),
        ("over a tokenFile", json!({"tokenFile": "stale"}), vec![&token], OnlyWeAccept),
        ("over a helper", json!({"exec": exec("exit 7")}), vec![&token], BothAccept),
        ("with CR", json!({}), vec![&with_cr], BothRefuse("line end")),
        (
            "empty",
            good.clone(),
            vec!["--token=", "--tls-server-name=", "--as=", "--server="],
            BothAccept,
        ),
        ("insecure over a CA", good.clone(), vec![insecure], BothAccept),
        ("insecure and a CA", good.clone(), vec![insecure, &ca], BothRefuse("are both set")),
        ("a wrong name", good, vec![&server, "--tls-server-name=unlisted.test"], WRONG_NAME),
    ] {
        let file = table.kubeconfig(json!({}), user).to_string();
        table.row(&format!("flags: {name}"), file, |it| it.args(&flags), outcome);
    }
}

fn files(table: &mut Table) {
    let yaml = format!(
        "apiVersion: v1\nkind: Config\npreferences: {{}}\ncurrent-context: c\n\
         clusters:\n- name: c\n  cluster:\n    server: {}\n    certificate-authority: cluster.crt\n\
         users:\n- name: u\n  user:\n    token: {}\n    as-user-extra: null\n\
         contexts:\n- name: c\n  context: {{cluster: c, user: u}}\n",
        table.plane.url(),
        table.token
    );
    let utf16 = format!("\u{feff}{yaml}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let more = |text: &str| format!("{yaml}{text}").into_bytes();
    for (name, file, outcome) in [
        ("YAML", more(""), BothAccept),
        (
            "CRLF and a BOM",
            format!("\u{feff}{}", yaml.replace('\n', "\r\n")).into_bytes(),
            BothAccept,
        ),
        ("UTF-16", utf16, BothAccept),
        ("unknown fields", more("colour: blue\n"), BothAccept),
        ("a key twice", more("current-context: c\n"), BothAccept),
        ("another context with no cluster", more("- name: d\n  context: {user: u}\n"), BothAccept),
        (
            "a name twice",
            more("- name: c\n  context: {cluster: c, user: x}\n"),
            BothRefuse("twice"),
        ),
        ("empty documents", format!("---\n{yaml}---\n").into_bytes(), BothAccept),
        (
            "a field of the wrong type",
            more("extensions: CANARY\n"),
            BothRefuse("not a valid kubeconfig"),
        ),
        ("broken", more("oops: [CANARY\n"), BothRefuse("not a valid kubeconfig")),
    ] {
        table.row(&format!("file: {name}"), file, Plugin::clone, outcome);
    }
    let refused = BothRefuse("/config: not a valid kubeconfig: it starts with a shell prompt");
    for prompt in ["$ ", "joe@host:~$ ", "[root@host ~]# ", "PS C:\\> "] {
        let file = format!("{prompt}cat CANARY\n{yaml}");
        table.row(&format!("file: below the prompt {prompt}"), file, Plugin::clone, refused);
    }
}
