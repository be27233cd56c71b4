//! The HTML page, in a real headless browser.

use harness::{Chromium, Plugin};
use serde_json::json;

use crate::{BIN, PARTS, example};

fn open(case: &str) -> Option<Chromium> {
    let mut browser = Chromium::start()?;
    let page = Plugin::new(BIN).args(["-o", "html", "-f"]).arg(example(case)).run();
    page.assert_code(3).assert_lacks("CANARY");
    // The frame is sandboxed, so it must tell how many lanes it drew.
    let tell = "&lt;script&gt;onload = () =&gt; parent.postMessage(document.querySelectorAll('.lane').length, '*')&lt;/script&gt;&lt;/body&gt;";
    let listen = "<script>var lanes = new Promise((tell) => { onmessage = (event) => tell(event.data); setTimeout(tell, 60000); })</script></head>";
    let html = page.stdout.replace("&lt;/body&gt;", tell).replace("</head>", listen);
    std::fs::write(browser.dir().join("page.html"), html).unwrap();
    browser.open("page.html");
    Some(browser)
}

#[test]
fn one_file_has_the_problems_the_tables_and_the_timeline() {
    let Some(mut page) = open("master-down") else { return };
    assert!(page.value("one('h1').textContent").as_str().unwrap().starts_with("BROKEN: master-2"));
    assert_eq!(page.value("texts('h2')"), json!([&PARTS[..], &["Timeline"]].concat()));
    assert_eq!(page.value("one('pre').textContent.includes('approve --node=master-2')"), true);
    assert_eq!(page.value("all('table').length >= 4"), true);
    assert!(page.value("await lanes").as_u64().is_some_and(|lanes| lanes >= 4));
    assert_eq!(page.value("performance.getEntriesByType('resource').length"), 0);

    page.screen(390, 800, true);
    assert_eq!(page.value("document.documentElement.scrollWidth"), 390);
}

#[test]
fn cluster_text_makes_no_element() {
    let Some(mut page) = open("hostile-text") else { return };
    assert_eq!(page.value("[all('img, b, a').length, all('script').length]"), json!([0, 1]));
    assert_eq!(page.value("document.body.innerText.includes('</script><img src=x')"), true);
}
