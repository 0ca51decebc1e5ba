//! `super2048 ai play` with other programs as the player, and its log.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::common::{BINARY, Run, run, stdout};
use rustix::process::{Pid, Signal, kill_process};

fn play(options: &str, bot: &[&str]) -> Run {
    let options: Vec<&str> = options.split(' ').collect();
    run(&[&["ai", "play", "--seed", "1"], &options[..], &["--"], bot].concat(), "")
}

fn script(options: &str, text: &str) -> Run {
    play(options, &["sh", "-c", text])
}

#[test]
fn our_own_hints_play_the_same_games() {
    for size in [2, 3, 4, 8] {
        let options = format!("--json --games 2 --max-moves 20 --size {size}");
        let ours = play(&options, &[]);
        assert_eq!((ours.code, ours.stdout.lines().count()), (0, 2));
        assert_eq!(play(&options, &[BINARY, "ai", "hint"]), ours);
    }
}

#[test]
fn the_bot_in_the_docs_plays_whole_games() {
    let docs = include_str!("../../docs/ai.md");
    let bot = docs.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(bot.lines().count() <= 10);
    let run = play("--games 2", &["python3", "-c", bot]);
    assert!(run.code == 0 && run.stdout.contains("wait a move"), "{run:?}");
}

/// It answers each board once, and says goodbye.
const ALWAYS_LEFT: &str =
    "while read a && read b && read c && read d; do echo left; done; echo bye";

#[test]
fn a_bot_may_reply_as_our_json_hints_do() {
    let options = "--json --games 1 --max-moves 30 --size 3";
    assert_eq!(play(options, &[BINARY, "ai", "hint", "--json"]), play(options, &[]));
}

#[test]
fn a_bot_that_makes_no_move_at_all_is_run_once() {
    for (limit, bot) in [("1000", "echo started >&2; exit 7"), ("0.05", "sleep 1000")] {
        let run = script(&format!("--json --threads 4 --start-limit {limit}"), bot);
        assert_eq!((run.code, run.stdout.lines().count()), (1, 1), "{run:?}");
        assert_eq!(run.stderr.matches("started").count(), bot.matches("started").count());
        assert!(run.stderr.contains("the other games were not played"), "{run:?}");
    }
}

#[test]
fn a_bot_that_prints_each_move_twice_is_told_of_its_stale_reply() {
    let twice = format!("'{BINARY}' ai hint | while read way; do echo $way; echo $way; done");
    let run = script("--games 1 --size 2", &twice);
    assert!(run.code == 1 && run.stderr.contains("is a stale reply"), "{run:?}");
}

#[test]
fn a_fault_ends_that_game_alone_and_shows_the_board() {
    for (bot, fault, message) in [
        (ALWAYS_LEFT, "illegal-move", "moved left, which changes nothing"),
        ("yes none", "illegal-move", "said none, though a move is legal"),
        (r"printf 'go \033[2J\n'", "illegal-move", r"printed `go \u{1b}[2J`"),
        ("cat /dev/zero", "illegal-move", "and not left, right, up or down"),
        (r#"echo '{"move": 1}'"#, "illegal-move", "and not left, right, up or down"),
        ("echo down; exit 7", "crash", "ended without a move (exit status: 7)"),
        ("echo down; kill -9 $$", "crash", "ended without a move (signal: 9"),
    ] {
        let run = script("--json --games 2", bot);
        assert_eq!(run.code, 1);
        assert_eq!(run.stdout.matches(&format!(r#""fault":"{fault}"}}"#)).count(), 2, "{run:?}");
        assert!(run.stderr.starts_with("seed 1, move ") && run.stderr.contains(message), "{run:?}");
        assert_eq!(run.stderr.lines().filter(|line| line.starts_with("  ")).count(), 8, "{run:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_silent_bot_is_stopped_with_its_children() {
    // The short limit begins only after the first move, and by then the child is running.
    let bot = "sleep 1000 >/dev/null 2>&1 & echo $! >&2; echo down; wait";
    let run = script("--games 1 --start-limit 1000 --time-limit 0.05", bot);
    let child = Pid::from_raw(run.stderr.lines().next().unwrap().parse().unwrap()).unwrap();
    assert!(kill_process(child, Signal::KILL).is_err(), "the child outlived its game");
    assert!(
        run.code == 1 && run.stderr.contains("move 2: the bot gave no move in 0.05 s"),
        "{run:?}"
    );
    assert!(run.stdout.contains("cut short     1 game"), "{run:?}");
}

#[test]
fn the_first_reply_has_its_own_limit_and_is_not_timed() {
    for options in ["--time-limit 1000 --start-limit 0.05", "--time-limit 0.05"] {
        let run = script(&format!("--games 1 {options}"), "sleep 1000");
        assert!(run.stderr.contains("no move in 0.05 s") && run.stderr.contains("--start-limit"));
    }
    let slow_start = "sleep 0.2; echo down; cat >/dev/null";
    let run = script("--games 1 --max-moves 1 --time-limit 0.01 --start-limit 1000", slow_start);
    assert!(run.code == 0 && !run.stdout.contains("wait a move"), "{run:?}");
}

#[test]
fn a_reused_bot_plays_the_same_games_and_starts_again_only_after_a_fault() {
    let hints = format!("echo started >&2; exec '{BINARY}' ai hint");
    let starts = |run: &Run| run.stderr.matches("started").count();
    let fresh = script("--json --size 2 --games 6", &hints);
    assert_eq!((fresh.code, starts(&fresh)), (0, 6));
    for threads in [1, 2] {
        let options = format!("--json --size 2 --games 6 --reuse-bot --threads {threads}");
        let reused = script(&options, &hints);
        assert!(reused.stdout == fresh.stdout && starts(&reused) <= threads, "{reused:?}");
    }

    // Each process plays two games of one move, and spoils a third.
    let tiring = format!("echo started >&2; '{BINARY}' ai hint | {{ head -1; head -1; echo no; }}");
    let run = script("--json --size 2 --games 7 --max-moves 1 --reuse-bot --threads 1", &tiring);
    let spoilt = run.stdout.lines().map(|game| u8::from(game.contains("fault")));
    assert_eq!((Vec::from_iter(spoilt), starts(&run)), (vec![0, 0, 1, 0, 0, 1, 0], 3), "{run:?}");
}

#[test]
fn a_bot_that_cannot_start_is_one_error() {
    let run = play("--games 5", &["./no-such-bot"]);
    let message = "error: cannot start `./no-such-bot`: there is no such file; check the path\n";
    assert_eq!(run, Run { code: 1, stdout: String::new(), stderr: message.to_owned() });
    assert!(play("--games 5", &["README.md"]).stderr.contains("give its command after `--`"));
    assert!(play("--games 5", &["python3 bot.py"]).stderr.contains("without quotes"));
}

#[test]
fn the_log_has_every_move_and_passes_the_judge() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("games.jsonl");
    let log = log.to_str().unwrap();
    stdout(&["ai", "play", "--size", "2", "--games", "200", "--log", log], "");
    let older = fs::read_to_string(log).unwrap();
    assert_eq!(run(&["ai", "play", "--log", log, "--", "./no-such-bot"], "").code, 1);
    assert!(fs::read_to_string(log).unwrap() == older);

    let options = ["--json", "--seed", "1", "--size", "3", "--effort", "quick", "--games", "3"];
    let games = stdout(&[&["ai", "play", "--log", log], &options[..]].concat(), "");
    let parse = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let lines: Vec<_> = fs::read_to_string(log).unwrap().lines().map(parse).collect();
    let logged: Vec<_> = lines.split_inclusive(|line| line["over"] == true).collect();
    assert_eq!(logged.len(), 3);
    for (game, logged) in games.lines().map(parse).zip(logged) {
        assert_eq!(
            (&game["seed"], &game["score"]),
            (&logged[0]["seed"], &logged.last().unwrap()["score"])
        );
        assert_eq!(game["moves"], logged.len() - 1);
    }
    assert!(stdout(&["judge", "game", log], "").starts_with("accepted"));
}

const SHORT_GAMES: &str = "ai play --seed 1 --size 2 --games 3";

/// Runs a shell `script` in `folder`. In the script, `$0` is the binary.
fn shell(folder: &Path, script: &str) -> Output {
    Command::new("sh").args(["-c", script, BINARY]).current_dir(folder).output().unwrap()
}

#[test]
fn a_log_on_stdout_is_added_to_what_is_there() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let play = |rest: &str| shell(folder.path(), &format!(r#""$0" {SHORT_GAMES} {rest}"#));
    let results = String::from_utf8(play("--json --log whole").stdout).unwrap();

    let dash = play("--json --log -");
    assert_eq!((dash.stdout, dash.stderr), (read("whole").into(), results.into()));
    assert!(play("--log -").stderr.starts_with(b"3 games from seed 1\n"));
    assert!(!folder.path().join("-").exists());

    for path in ["-", "/dev/stdout"] {
        fs::write(folder.path().join("games"), "older\n").unwrap();
        assert!(play(&format!("--log {path} >> games")).status.success());
        assert!(read("games").starts_with(&format!("older\n{}", read("whole"))), "{path}");
    }
    let cut_off =
        shell(folder.path(), r#""$0" ai play --size 2 --games 999999999 --log - | head -1"#);
    assert!(cut_off.stdout.starts_with(b"{") && cut_off.stderr.is_empty(), "{cut_off:?}");
}

#[test]
fn a_log_that_does_not_fit_leaves_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    shell(folder.path(), &format!(r#""$0" {SHORT_GAMES} --log log"#));
    let older = fs::read_to_string(folder.path().join("log")).unwrap();
    let failed =
        shell(folder.path(), r#"ulimit -f 20; "$0" ai play --size 2 --games 99 --log log"#);
    assert_eq!(failed.status.code(), Some(1));
    assert!(failed.stderr.starts_with(b"error: cannot write `log`: "), "{failed:?}");
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), older);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn an_interrupted_run_keeps_its_finished_games_in_the_log() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let mut command = Command::new(BINARY);
    command.args("ai play --json --size 2 --games 1000000000 --log".split(' ')).arg(&log);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut results = BufReader::new(child.stdout.take().unwrap()).lines();
    results.nth(2).unwrap().unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    let games = fs::read_to_string(&log).unwrap();
    assert!(games.matches("seed").count() >= 3 && games.ends_with("\"over\":true}\n"));
    assert!(stdout(&["judge", "game", log.to_str().unwrap()], "").starts_with("accepted"));
}

#[test]
fn the_log_replaces_neither_the_bot_nor_any_other_file_of_the_users() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bot.sh"), ALWAYS_LEFT).unwrap();
    for bot in ["-- sh bot.sh", ""] {
        let refused = shell(folder.path(), &format!(r#""$0" {SHORT_GAMES} --log bot.sh {bot}"#));
        assert!(refused.stderr.starts_with(b"error: will not replace"), "{refused:?}");
        assert_eq!(fs::read_to_string(folder.path().join("bot.sh")).unwrap(), ALWAYS_LEFT);
    }
}
