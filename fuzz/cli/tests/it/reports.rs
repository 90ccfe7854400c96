//! The reports of a campaign whose function is named `<script>`, in a folder with spaces and quotes in its name.

use crate::findings::passes_its_run_line;
use crate::lanefuzz;
use lanefuzz_testing::has;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// The campaign's folder, and that of its first finding.
fn awkward_campaign() -> (TempDir, PathBuf) {
    let out = tempfile::Builder::new().prefix("it's \"a\" <b> $(path) ").tempdir().unwrap();
    let campaign =
        "fuzz --plant callee-saved-vgpr-lost --stage selected --target gfx900 --no-reduce --json --cases 8 --out {}";
    let summary = lanefuzz(campaign, &[out.path()]).ends(1, &[]).json();
    let folder = PathBuf::from(summary["findings"][0]["path"].as_str().unwrap());
    for (name, quote) in [("finding.json", ""), ("repro.mir", "\"")] {
        let text = fs::read_to_string(folder.join(name)).unwrap();
        fs::write(folder.join(name), text.replace("main", &format!("{quote}<script>{quote}"))).unwrap();
    }
    let (finding, source) = lanefuzz_harness::Finding::load(&folder).unwrap();
    finding.save(&folder, &source, Some(&source), &finding.compiler().unwrap()).unwrap();
    lanefuzz("report {} --out {}", &[out.path(), out.path()]).ends(1, &[folder.to_str().unwrap()]);
    (out, folder)
}

#[test]
fn a_function_named_script_and_an_awkward_path_stay_text() {
    let (out, finding) = awkward_campaign();
    let read = |path: &Path| fs::read_to_string(out.path().join(path)).unwrap();
    for page in ["index.html", "junit.xml"].map(|name| read(Path::new(name))) {
        assert!(page.contains("@&lt;script&gt;") && !page.contains("<script>") && !page.contains("<b> $"));
    }
    let markdown = read(Path::new("summary.md"));
    let mentions: Vec<&str> = markdown.lines().filter(|line| line.contains("<script>")).collect();
    assert!(!mentions.is_empty() && mentions.iter().all(|line| line.starts_with("    ")), "{markdown}");
    let json = |name| serde_json::from_str::<Value>(&read(Path::new(name))).unwrap();
    assert!(json("findings.sarif")["runs"][0]["results"].to_string().contains("@<script>"));
    assert_eq!(json("campaign.json")["findings"][0]["path"], finding.to_str().unwrap());

    let issue = read(&finding.join("issue.md"));
    assert!(
        issue.split("```").step_by(2).flat_map(|prose| prose.split('`').step_by(2)).all(|prose| !prose.contains('<'))
    );
    let words = shlex::split(issue.lines().find(|line| line.starts_with("lanefuzz check")).unwrap()).unwrap();
    assert!(words.contains(&"--function=<script>".to_owned()), "{words:?}");
    assert!(!passes_its_run_line(&finding.join("repro.mir")) && !passes_its_run_line(&finding.join("lit-test.mir")));
    lanefuzz("replay {}", &[&finding.join("repro.mir")]).ends(1, &["FAILS with"]);
}

/// What `probe.html` sees of the report in `out`.
fn probe(out: &Path, is_dark: bool) -> Value {
    let scratch = tempfile::tempdir().unwrap();
    fs::copy(out.join("index.html"), scratch.path().join("index.html")).unwrap();
    fs::write(scratch.path().join("probe.html"), include_str!("probe.html")).unwrap();
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args(["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"]);
    // Chromium does not start as root with its sandbox on.
    #[cfg(unix)]
    browser.args(
        (std::os::unix::fs::MetadataExt::uid(&scratch.path().metadata().unwrap()) == 0).then_some("--no-sandbox"),
    );
    browser.arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!is_dark)));
    browser.arg(format!("--user-data-dir={}", scratch.path().join("profile").display()));
    let output = browser.arg(scratch.path().join("probe.html")).output().unwrap();
    let page = String::from_utf8_lossy(&output.stdout);
    let seen = page.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
    serde_json::from_str(seen.unwrap_or_else(|| panic!("{output:?}")).0).unwrap()
}

#[test]
fn the_page_is_whole_and_legible_in_chromium_light_and_dark() {
    if !has(&["chromium"]) {
        return;
    }
    let (out, _) = awkward_campaign();
    let summary = lanefuzz_harness::Summary::load(out.path()).unwrap();
    let findings = summary.findings.len();
    assert!(!summary.tally.costs.is_empty());
    for is_dark in [false, true] {
        let expected = json!({
            "isDark": is_dark,
            "findings": findings,
            "steps": findings,
            "lanes": 64,
            "paths": lanefuzz_codegen::Path::ALL.len(),
            "costs": summary.tally.costs.len(),
            "showsDiff": true,
            "showsName": true,
            "scriptsAndOtherFiles": 0,
            "brokenLinks": 0,
            "scrollsSideways": false,
            "hardToRead": [],
        });
        assert_eq!(probe(out.path(), is_dark), expected);
    }
}

#[test]
fn the_page_links_each_finding_s_files_and_puts_new_findings_first() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, merged] = ["old", "new", "merged"].map(|name| folder.path().join(name));
    let campaign = |plant: &str| format!("fuzz --plant {plant} --stage selected --target gfx900 --cases 8 --out {{}}");
    lanefuzz(&format!("{} --no-reduce", campaign("callee-saved-vgpr-lost")), &[&old]).ends(1, &[]);
    lanefuzz(&campaign("wrong-lane"), &[&new]).ends(1, &[]);
    lanefuzz("report {} {} --known {} --out {}", &[&old, &new, &old, &merged]).ends(1, &[]);

    let page = fs::read_to_string(merged.join("index.html")).unwrap();
    assert!(page.rfind(">new<") > page.find(">known<"), "each has a row, and then a section");
    let sections: Vec<&str> = page.split("<section id=").skip(1).collect();
    assert!(sections[0].contains(">new<") && sections[0].contains(">reduced<"));
    assert!(sections[sections.len() - 1].contains(">known<") && sections[sections.len() - 1].contains(">not reduced<"));
    for section in sections {
        assert!(!section.contains("??") || section.contains("undefined bit"));
        assert!(!section.contains("class=\"lanes\"") || section.contains("class=\"wrong\" title"));
    }

    let links: Vec<&str> = page.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(links.iter().any(|link| link.ends_with("/issue.md")));
    assert!(links.iter().all(|link| link.starts_with('#') || merged.join(link).exists()), "{links:?}");
}

#[test]
fn sarif_is_relative_to_the_checkout_and_has_the_fingerprint_that_github_reads() {
    let checkout = tempfile::tempdir().unwrap();
    let line = "fuzz --plant wrong-lane --stage selected --target gfx900 --no-reduce --cases 8 --out build/fuzz";
    crate::ran(crate::command(line, &[]).current_dir(checkout.path())).ends(1, &[]);

    let sarif = fs::read_to_string(checkout.path().join("build/fuzz/findings.sarif")).unwrap();
    let result = serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0]["results"][0].clone();
    let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(uri.starts_with("build/fuzz/") && checkout.path().join(uri).is_file(), "{uri}");
    assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
}
