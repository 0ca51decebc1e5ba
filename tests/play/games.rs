//! Playing each game.

use tempfile::tempdir;

use crate::tiles;
use crate::window::Window;

#[test]
fn arrows_wasd_and_hjkl_play_the_same_2048() {
    let boards = ["\x1b[B\x1b[D\x1b[A\x1b[C", "sawd", "SAWD", "jhkl"].map(|keys| {
        let home = tempdir().unwrap();
        let mut window = Window::open("play --seed 1", home.path());
        window.shows("merged").press(keys).shows("Moves 4");
        assert!(window.press("0").ends().success());
        std::fs::read_to_string(home.path().join("super2048/2048-4x4.json")).unwrap()
    });
    assert!(boards.iter().all(|board| board == &boards[0] && board.contains(r#""moves":"dlur""#)));
}

#[test]
fn undo_goes_back_to_the_start_and_does_not_reroll() {
    let home = tempdir().unwrap();
    let mut window = Window::open("play --seed 1", home.path());
    let start = tiles(window.shows("merged"));
    let played = tiles(window.press("sawd").shows("Moves 4"));
    assert_eq!(tiles(window.press("uuuuuu").shows("Moves 0")), start);
    assert_eq!(tiles(window.press("sawd").shows("Moves 4")), played);
    assert_eq!(tiles(window.press("rxr").shows("Press r again")), played);
    assert_ne!(tiles(window.press("r").shows("Moves 0")), start);
}

#[test]
fn a_hint_moves_nothing_and_any_key_stops_autoplay() {
    let home = tempdir().unwrap();
    let mut window = Window::open("play --seed 1", home.path());
    window.shows("merged").press("?").shows("Hint: ").shows("Moves 0");
    window.press("p").shows("Autoplay").until(|window| !window.text().contains("Moves 0"));
    window.press("x").until(|window| !window.text().contains("Autoplay")).quit();
}

#[test]
fn a_small_board_ends_and_a_large_one_reaches_2048_and_goes_on() {
    let home = tempdir().unwrap();
    Window::open("play --size 2 --seed 1", home.path())
        .shows("merged")
        .press("p")
        .shows("Game over")
        .quit();
    let mut window = Window::open("play --size 8 --four-chance 100 --seed 1", home.path());
    assert_eq!(tiles(window.shows("merged")).iter().filter(|&&tile| tile == 4).count(), 2);
    let mut moves = 0;
    while !tiles(&window).contains(&2048) {
        moves += 4;
        window.press("sawd").shows(&format!("Moves {moves}\n"));
    }
    window.shows("You reached 2048!").press("sawd").shows(&format!("Moves {}", moves + 4));
}

#[test]
fn tetris_drops_holds_pauses_and_ends() {
    let home = tempdir().unwrap();
    let mut window = Window::open("play tetris --seed 1", home.path());
    window.shows("quit").shows("::").press("cp").shows("Paused");
    assert!(window.text().lines().nth(3).unwrap()[..24].contains("[]"), "nothing is held");
    window
        .press("r")
        .shows("r again restarts")
        .press("p")
        .press(&" ".repeat(30))
        .shows("Game over");
    window.press("\r").until(|window| !window.text().contains("Game over")).quit();
}

#[test]
fn the_puzzle_moves_by_number_click_and_arrow() {
    let home = tempdir().unwrap();
    let mut window = Window::open("play fifteen --seed 1", home.path());
    let deal = tiles(window.shows("start").press("\r").shows("show solution"));
    assert_eq!(deal, [10, 11, 6, 4, 9, 14, 2, 5, 8, 15, 1, 3, 12, 7, 13, 0]);
    window.press("1\r").shows("can't move 1:").press("13").shows("Moves 1");
    window.press("1 ").shows("Moves 2").press("\x1b[<0;36;12M").shows("Moves 3");
    assert_eq!(
        tiles(window.press("\x1b[B").shows("Moves 4")),
        [10, 11, 6, 4, 9, 0, 2, 5, 8, 14, 15, 3, 12, 7, 1, 13]
    );
    assert_eq!(tiles(window.press("uuuuu").shows("Moves 0")), deal);
    window.press("\x1b[D").shows("can't move").quit();
}

#[test]
fn the_cleared_page_sets_the_moves_beside_the_fewest() {
    let home = tempdir().unwrap();
    let mut window = Window::open("play fifteen --size 3 --seed 1", home.path());
    let deal = tiles(window.shows("start").press("\r").shows("show solution"));
    let rows: String =
        deal.chunks(3).map(|row| format!("{} {} {}\n", row[0], row[1], row[2])).collect();
    let answer = crate::common::stdout(&["--problem", "fifteen"], format!("1\n{rows}"));
    let letters = answer.split_whitespace().last().unwrap();
    let fewest = letters.len();
    let keys: String =
        letters.chars().map(|letter| b"dasw"["LRUD".find(letter).unwrap()] as char).collect();
    let cleared = format!("Cleared in {fewest} moves! The fewest possible: {fewest}");

    window.press("?").shows(&format!("({fewest} to go)")).press(&keys[..fewest - 2]);
    window.press("p").shows(&cleared).shows("Best -").quit();
    let mut unaided = Window::open("play fifteen --size 3 --seed 1", home.path());
    unaided.shows("start").press("\r").press(&keys).shows(&cleared).shows("Best 0:").quit();
}
