//! Rows with a repeated key are paired by their content.

use super::{assert_no_diff, committed};
use crate::support::{TestWiki, assert_has, assert_lacks};

const DROPS: &str = "beast,item,share\nRat,Pelt,50\nRat,Tail,30\nRat,Fang,20\nBat,Wing,9\n";
const PAGES: [&str; 3] = [
    "```table\nfor: d in drops\ny \"Item\": d.item\ny \"Share\": d.share\n```\n",
    "```table\ndata: drops\n```\n",
    ":::for d in drops\nIt drops `= d.item` on `= d.share` of kills.\n:::\n",
];

fn edited(page: &str, drops: &str) -> TestWiki {
    let wiki = committed(page);
    wiki.write("content/drops.csv", DROPS).commit();
    wiki.write("content/drops.csv", drops);
    wiki
}

#[test]
fn rows_that_only_change_places_move_no_number() {
    for page in PAGES {
        assert_no_diff(&edited(page, "beast,item,share\nRat,Fang,20\nBat,Wing,9\nRat,Pelt,50\nRat,Tail,30\n"));
    }
}

#[test]
fn it_tells_which_rows_came_went_and_changed() {
    for page in PAGES {
        let wiki = edited(page, "beast,item,share\nRat,Tail,35\nRat,Fang,20\nRat,Claw,45\nBat,Wing,9\n");
        let listed = wiki.run(&["diff", "HEAD"]).succeeds().stdout;
        for line in ["Rat, Tail: 30 → 35", "Rat, Pelt: removed, was 50", "Rat, Claw: added, 45"] {
            assert_has(&listed, line);
        }
        assert_lacks(&listed, "Fang");
        assert_eq!(listed.matches('→').count(), 1, "{listed}");
    }
}
