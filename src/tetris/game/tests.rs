use super::Action::*;
use super::*;

const MILLISECOND: Duration = Duration::from_millis(1);

/// `rows` go from the top down.
fn game(rows: &[&str], kind: Kind, turns: u8, x: u8, y: u8) -> Game {
    let rows = rows.iter().rev().map(ToString::to_string).collect();
    let falling = Some(Falling { kind, turns, x, y });
    Game::restore(State { rows, falling, ..Game::new(1, 1, false).state }).unwrap()
}

fn piece(game: &Game) -> Falling {
    game.state.falling.unwrap()
}

#[test]
fn every_bag_holds_all_seven() {
    let game = Game::restore(State { dealt: 0, ..Game::new(5, 1, false).state }).unwrap();
    let bag = |number: u64| -> String {
        (0..7).map(|index| game.upcoming(7 * number + index).letter()).collect()
    };
    assert!((0..50).all(|number| "SZLJOIT".chars().all(|letter| bag(number).contains(letter))));
    assert_ne!(bag(0), bag(1));
}

#[test]
fn pieces_enter_flat_side_down_and_turn_about_a_fixed_box() {
    // For each column from the left, bit 0 is the lower row and bit 1 the upper one.
    assert_eq!(
        Kind::ALL.map(|kind| kind.shape(0).columns),
        [
            [1, 3, 2, 0],
            [2, 3, 1, 0],
            [1, 1, 3, 0],
            [3, 1, 1, 0],
            [3, 3, 0, 0],
            [1; 4],
            [1, 3, 1, 0]
        ]
    );
    for kind in Kind::ALL {
        for actions in [
            &[TurnClockwise; 4][..],
            &[TurnCounterclockwise; 4],
            &[TurnClockwise, TurnCounterclockwise],
        ] {
            let mut game = game(&[], kind, 0, 3, 10);
            actions.iter().for_each(|&action| game.act(action));
            assert_eq!(piece(&game), Falling { kind, turns: 0, x: 3, y: 10 });
        }
    }
}

#[test]
fn a_piece_kicks_off_the_wall() {
    let mut upright = game(&[], Kind::I, 1, 0, 10);
    upright.act(TurnCounterclockwise);
    assert_eq!(piece(&upright), Falling { kind: Kind::I, turns: 0, x: 0, y: 12 });
}

#[test]
fn the_last_kick_makes_a_t_spin_triple() {
    let rows = ["OO........", "O.........", "O.OOOOOOOO", "O..OOOOOOO", "O.OOOOOOOO"];
    let mut game = game(&rows, Kind::T, 0, 1, 3);
    game.act(TurnClockwise);
    game.act(HardDrop);
    assert_eq!((game.state.lines, game.state.score), (3, 1600));
    assert_eq!(game.state.rows, ["O.........", "OO........"]);
}

#[test]
fn four_adjacent_rows_clear_and_score_by_the_level_they_were_made_on() {
    let mut game = game(&[".JJJJJJJJJ"; 4], Kind::I, 1, 0, 10);
    game.state.lines = 19;
    game.act(HardDrop);
    assert_eq!(
        (game.state.score, game.state.level(), game.state.rows.len()),
        (2 * 10 + 2 * 800, 3, 0)
    );
    assert_eq!(game.time_left(), Some(618 * MILLISECOND));
}

#[test]
fn a_piece_falls_a_row_a_second_and_locks_after_a_delay() {
    let mut game = game(&[], Kind::O, 0, 4, 2);
    game.tick(1999 * MILLISECOND);
    assert_eq!(piece(&game).y, 1);
    game.tick(500 * MILLISECOND);
    assert!(game.state.rows.is_empty());
    game.tick(MILLISECOND);
    assert_eq!(game.state.rows, ["....OO...."; 2]);
}

#[test]
fn moving_delays_the_lock_only_so_often() {
    let mut game = game(&[], Kind::O, 0, 4, 0);
    let mut moves = 0;
    while game.state.rows.is_empty() {
        game.act(if moves % 2 == 0 { Left } else { Right });
        game.tick(400 * MILLISECOND);
        moves += 1;
    }
    assert_eq!(moves, MAX_REPRIEVES + 1);
}

#[test]
fn hold_works_once_a_piece() {
    let mut game = Game::new(1, 1, false);
    let (first, second) = (piece(&game).kind, game.upcoming(0));
    game.act(Hold);
    game.act(Hold);
    assert_eq!((game.state.held, piece(&game).kind), (Some(first), second));
    game.act(HardDrop);
    game.act(Hold);
    assert_eq!(piece(&game).kind, first);
}

#[test]
fn random_play_ends_and_can_be_saved_at_any_point() {
    for seed in 0..30 {
        let (mut game, mut random) = (Game::new(seed, 1, false), Random::new(seed));
        while !game.is_over() {
            game.act(random.pick(&[
                Left,
                Left,
                Right,
                Right,
                TurnClockwise,
                TurnCounterclockwise,
                SoftDrop,
                Hold,
            ]));
            game.tick(700 * MILLISECOND);
            let restored = Game::restore(game.state.clone()).unwrap();
            assert!((0..WIDTH).all(|x| restored.field.top(x) == game.field.top(x)));
        }
        assert!(game.state.rows.len() >= HEIGHT);
    }
}

const DOUBLE_SLOT: [&str; 3] = ["OOOO......", "OOO...OOOO", "OOOO.OOOOO"];

/// The rows, spin and points of the piece that `actions` and a hard drop lock.
fn award(mut game: Game, actions: &[Action]) -> Option<(usize, Option<Spin>, u64)> {
    actions.iter().chain(&[HardDrop]).for_each(|&action| game.act(action));
    game.take_clear().map(|Clear { award, .. }| (award.rows, award.spin, award.points))
}

#[test]
fn a_t_spins_only_if_its_last_move_was_a_turn() {
    let upright = || game(&DOUBLE_SLOT, Kind::T, 1, 4, 0);
    assert_eq!(award(upright(), &[TurnClockwise]), Some((2, Some(Spin::Full), 1200)));
    // Moves that fail change nothing.
    assert_eq!(
        award(upright(), &[TurnClockwise, Left, SoftDrop]),
        Some((2, Some(Spin::Full), 1200))
    );
    assert_eq!(award(game(&DOUBLE_SLOT, Kind::T, 2, 3, 0), &[]), Some((2, None, 300)));
    assert_eq!(award(game(&DOUBLE_SLOT, Kind::T, 0, 3, 9), &[TurnClockwise]), Some((1, None, 100)));
    // This turn ends between three corners, but the piece can drop on.
    let rows = [".O........", "..........", "..........", ".........."];
    let mut hanging = game(&rows, Kind::T, 0, 0, 1);
    hanging.steer(Falling { kind: Kind::T, turns: 1, x: 0, y: 1 }, Some(Spin::Mini));
    assert_eq!(piece(&hanging).spin(false, &hanging.field), hanging.spin);
    assert_eq!(award(hanging.clone(), &[]), None);
    assert_eq!(award(hanging, &[SoftDrop]), None);
}

#[test]
fn walls_count_as_corners_and_one_open_front_corner_makes_a_mini() {
    let left = game(&[".OOOOOOOOO"], Kind::T, 0, 0, 1);
    assert_eq!(award(left, &[TurnClockwise]), Some((1, Some(Spin::Mini), 200)));
    let right = game(&["OOOOOOOOO."], Kind::T, 0, 7, 1);
    assert_eq!(award(right, &[TurnCounterclockwise]), Some((1, Some(Spin::Mini), 200)));
}

#[test]
fn the_last_kick_makes_a_mini_a_full_spin() {
    let rows = ["OO........", "O.........", "O.OOOOOOOO", "O..OOOOOOO", "O..OOOOOOO"];
    let game = game(&rows, Kind::T, 0, 1, 3);
    assert_eq!(award(game, &[TurnClockwise]), Some((2, Some(Spin::Full), 1200)));
}

#[test]
fn a_sprint_keeps_its_level_and_ends_at_forty_lines() {
    for (is_sprint, level) in [(true, 5), (false, 9)] {
        let mut game = game(&[".JJJJJJJJJ"], Kind::I, 1, 0, 0);
        (game.state.lines, game.state.start_level, game.state.sprint) = (39, 5, is_sprint);
        game.act(HardDrop);
        assert_eq!((game.is_over(), game.state.level()), (is_sprint, level));
    }
}
