//! Saved games and best scores.

use std::fs;

use rustix::process::Signal;
use tempfile::{TempDir, tempdir};

use crate::common::fixture;
use crate::tiles;
use crate::window::Window;

/// A data folder with the saves that version 1 wrote. Those fixtures may never change.
fn home_with_version_1() -> TempDir {
    let home = tempdir().unwrap();
    fs::create_dir(home.path().join("super2048")).unwrap();
    for entry in fs::read_dir(fixture("saves/v1")).unwrap().flatten() {
        fs::copy(entry.path(), home.path().join("super2048").join(entry.file_name())).unwrap();
    }
    home
}

#[test]
fn version_1_saves_open_whole() {
    let home = home_with_version_1();
    let mut window = Window::open("play", home.path());
    assert_eq!(
        tiles(window.shows("merged").shows("Score 280")),
        [0, 0, 0, 0, 0, 0, 2, 8, 0, 2, 8, 2, 0, 32, 32, 8]
    );
    window.press(&"u".repeat(50)).shows("Moves 0").quit();

    let mut window = Window::open("play fifteen", home.path());
    assert_eq!(
        tiles(window.shows("show solution").shows("Moves 3   Time 0:02")),
        [10, 11, 6, 4, 9, 14, 2, 5, 8, 0, 1, 3, 12, 15, 7, 13]
    );
    window.quit();

    Window::open("play tetris", home.path()).shows("Paused").shows("239").quit();
    for name in ["tetris.json", "fifteen-4x4.json", "best.json"] {
        let json =
            |path| serde_json::from_slice::<serde_json::Value>(&fs::read(path).unwrap()).unwrap();
        assert_eq!(
            json(home.path().join("super2048").join(name)),
            json(fixture("saves/v1").join(name))
        );
    }
}

#[test]
fn a_killed_game_resumes_and_each_size_has_its_own() {
    let home = home_with_version_1();
    let mut killed = Window::open("play --size 5 --seed 1", home.path());
    let board = tiles(killed.shows("merged").press("sawd").shows("Moves 4"));
    killed.signal(Signal::KILL);
    assert_eq!(tiles(Window::open("play", home.path()).shows("Moves 4").shows("merged")), board);
    assert_eq!(tiles(Window::open("play --new", home.path()).shows("Moves 0")).len(), 25);
    Window::open("play --size 4", home.path()).shows("Score 280").quit();
    Window::open("play --new --size 4", home.path()).shows("Score 0   Best 280").quit();
}

#[test]
fn a_damaged_or_newer_save_is_set_aside_even_for_a_new_game() {
    let home = home_with_version_1();
    let folder = home.path().join("super2048");
    let good = fs::read_to_string(folder.join("2048-4x4.json")).unwrap();
    let saves = [
        (good[..40].to_owned(), "play", "damaged"),
        (good.replace(r#""seed":1"#, r#""seed":2"#), "play", "damaged"),
        (good.replace(r#""size":4"#, r#""size":0"#), "play --new", "damaged"),
        (good.replace(r#""version":1"#, r#""version":2"#), "play --seed 5", "newer"),
    ];
    for (number, (save, arguments, word)) in (1..).zip(saves) {
        fs::write(folder.join("2048-4x4.json"), &save).unwrap();
        Window::open(arguments, home.path()).shows(word).shows("Moves 0").quit();
        assert_eq!(
            fs::read_to_string(folder.join(format!("2048-4x4.json.aside-{number}"))).unwrap(),
            save
        );
    }
}

#[test]
fn a_folder_that_cannot_be_written_gives_a_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut window = Window::open("play --seed 1", file.path());
    window.shows("cannot save").press("s").shows("Moves 1").quit();
    window.shows("warning: cannot save in");
}

#[test]
fn two_games_at_once_keep_the_best_score_and_a_whole_save() {
    let home = tempdir().unwrap();
    let [mut weak, mut strong] = [(); 2].map(|()| Window::open("play --seed 1", home.path()));
    weak.shows("merged");
    strong.shows("merged").press(&"asds".repeat(10)).shows("Score 280").quit();
    weak.press("s").shows("Best 280   Moves 1").quit();
    Window::open("play", home.path()).shows("Best 280   Moves 1").quit();
}

#[test]
fn an_idle_window_does_not_undo_anothers_moves() {
    let home = tempdir().unwrap();
    let mut idle = Window::open("play --seed 1", home.path());
    idle.shows("merged");
    Window::open("play", home.path()).shows("merged").press("sawd").shows("Moves 4").quit();
    idle.press("x").quit();
    let backup = home.path().join("super2048/2048-4x4 copy.json");
    fs::write(&backup, "not ours").unwrap();
    Window::open("play", home.path()).shows("Moves 4").quit();
    assert!(backup.exists());
}
