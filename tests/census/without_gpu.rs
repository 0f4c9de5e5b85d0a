//! A build without the `gpu` feature does all else, and says why it opens no card.

use crate::support::Folder;

#[test]
fn the_default_back_end_uses_the_cores_and_a_card_is_refused_by_name() {
    let folder = Folder::new();
    let census = "census --digits 2 --heaps 100 --out -";
    assert_eq!(folder.run(census), folder.run(&format!("{census} --backend direct")));
    for flags in ["--backend gpu", "--adapter 0"] {
        folder.refuses(&format!("{census} {flags}"), "without the gpu feature");
    }
}
