//! The contest's own data, read in place from `../shared/official`. Without it these tests pass
//! by, unless `REQUIRE_OFFICIAL_DATA` is set.

mod common;

use std::path::Path;

fn official(name: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/official");
    if !folder.exists() && std::env::var_os("REQUIRE_OFFICIAL_DATA").is_none() {
        eprintln!("skipped: {} is not there", folder.display());
        return None;
    }
    Some(std::fs::read_to_string(folder.join(name)).expect(name))
}

#[test]
fn super2048_matches_byte_for_byte() {
    // The sample's answer lacks its final newline.
    for (set, lacking) in [("sample", "\n"), ("small", ""), ("large", "")] {
        let Some(input) = official(&format!("super2048/{set}.in")) else { return };
        let answers = official(&format!("super2048/{set}.ans")).unwrap() + lacking;
        assert_eq!(common::stdout(&[], input), answers, "{set}");
    }
}
