use std::sync::OnceLock;

use proptest::prelude::*;

use super::Direction::{Down, Left, Right, Up};
use super::packed::Symmetry;
use super::search::Model;
use super::tuned::Tuned;
use super::*;
use crate::batch::testing;
use crate::super2048::game::Game;

/// Players share their knowledge, because its look-up tables take a while to fill.
fn player_for(four_chance: u8) -> Player {
    static KNOWLEDGE: [OnceLock<Arc<Knowledge>>; 101] = [const { OnceLock::new() }; 101];
    let new = || Arc::new(Knowledge::new(Effort::Quick, four_chance, Box::new(|_| {})));
    Player::new(Arc::clone(KNOWLEDGE[usize::from(four_chance)].get_or_init(new)))
}

impl Player {
    fn best_move(&mut self, board: &Board) -> Option<Direction> {
        self.values(board).unwrap().best()
    }
}

fn player() -> Player {
    player_for(USUAL_FOUR_CHANCE)
}

fn board<const SIDE: usize>(rows: [[u64; SIDE]; SIDE]) -> Board {
    Board::from_rows(rows).unwrap()
}

/// Full and nearly full boards too, and tiles up to the largest that a file may hold.
fn boards(sides: RangeInclusive<usize>) -> impl Strategy<Value = Board> {
    (sides, 0..2_u8, prop::sample::select(vec![3_u8, 8, 17, 62])).prop_flat_map(
        |(side, low, high)| {
            prop::collection::vec(low..=high, side * side)
                .prop_map(move |cells| Board::from_exponents(side, cells))
        },
    )
}

fn one_gap() -> impl Strategy<Value = Board> {
    (3..=4_usize).prop_flat_map(|side| {
        (prop::collection::vec(1..=15_u8, side * side), 0..side * side).prop_map(
            move |(mut cells, gap)| {
                cells[gap] = 0;
                Board::from_exponents(side, cells)
            },
        )
    })
}

/// How many of the two new tiles would end the game after this move.
fn losing_tiles(board: &Board, direction: Direction) -> usize {
    let loses = |&four_chance: &u8| {
        let mut game = Game::on(board.clone(), four_chance, 0);
        game.play(direction);
        game.is_over()
    };
    [0, 100].iter().filter(|four_chance| loses(four_chance)).count()
}

fn small_tiles() -> impl Strategy<Value = Packed> {
    let board = |cells: Vec<u8>| Packed::from_cells(cells.try_into().unwrap());
    prop::collection::vec(prop_oneof![0..4_u8, 0..15_u8], 16).prop_map(board)
}

/// Rows of any length that start at the left, so that many of the boards are traps or nearly so.
fn nearly_stuck() -> impl Strategy<Value = Packed> {
    prop::collection::vec(prop::collection::vec(1..15_u8, 0..=4), 4).prop_map(|mut rows| {
        rows[..3].sort_by_key(|row| 4 - row.len());
        rows.iter_mut().for_each(|row| row.resize(4, 0));
        Packed::from_cells(rows.concat().try_into().unwrap())
    })
}

/// The boards that the 4x4 search finds after left, right, up and down.
fn all_moves(board: Packed) -> [Packed; 4] {
    static MODEL: OnceLock<Tuned> = OnceLock::new();
    MODEL.get_or_init(|| Tuned::new(&WEIGHTS)).moves(board).map(|(slid, _)| slid)
}

proptest! {
    #![proptest_config(testing::config())]

    #[test]
    fn exactly_the_legal_moves_have_values(
        board in prop_oneof![boards(SIDES), boards(4..=4)], four_chance in prop::sample::select(vec![0_u8, 1, 10, 50, 51, 99, 100])
    ) {
        let values = player_for(four_chance).values(&board).unwrap();
        let legal: Vec<Direction> = board.legal_moves().collect();
        for direction in Direction::ALL {
            let value = values.of(direction);
            prop_assert_eq!(value.is_some(), legal.contains(&direction));
            prop_assert!(value.is_none_or(|value| value.is_finite() && value <= 0.0));
        }
        prop_assert_eq!(values.best().is_some(), !legal.is_empty());
    }

    #[test]
    fn no_move_loses_at_once_if_another_is_safe(board in one_gap()) {
        let losses = |direction| losing_tiles(&board, direction);
        if board.legal_moves().any(|direction| losses(direction) == 0) {
            prop_assert!(losses(player().best_move(&board).unwrap()) < 2);
        }
    }

    #[test]
    fn packed_moves_follow_the_rule(packed in small_tiles()) {
        for (direction, slid) in Direction::ALL.into_iter().zip(all_moves(packed)) {
            let mut board = Board::from_exponents(4, packed.cells().to_vec());
            board.slide(direction).unwrap();
            prop_assert_eq!(board.exponents(), slid.cells());
        }
    }

    #[test]
    fn a_trap_can_move_neither_left_nor_up_and_is_seen_a_tile_ahead(board in nearly_stuck()) {
        let [left, _, up, _] = all_moves(board);
        prop_assert_eq!(Tuned::is_trap(board), left == board && up == board);
        if board.spawns().flatten().any(Tuned::is_trap) {
            prop_assert!(Tuned::is_near_a_trap(board));
        }
    }

    #[test]
    fn moves_turn_with_the_board(board in small_tiles()) {
        for symmetry in Symmetry::all() {
            let turned_last = all_moves(board).map(|slid| symmetry.apply(slid));
            let turned_first = all_moves(symmetry.apply(board));
            prop_assert_eq!(symmetry.apply_to_moves(turned_last), turned_first);
            prop_assert_eq!(symmetry.undo_on_moves(turned_first), turned_last);
        }
    }

    #[test]
    fn the_search_remembers_nothing_of_earlier_boards(first in boards(3..=4), second in boards(3..=4)) {
        let mut used = player();
        used.values(&first).unwrap();
        prop_assert_eq!(used.values(&second).unwrap(), player().values(&second).unwrap());
    }
}

#[test]
fn huge_tiles_keep_their_order_when_packed() {
    let huge = board([[1 << 40, 65536, 65536, 32768], [4096, 2, 0, 0], [0; 4], [0; 4]]);
    assert_eq!(Packed::new(&huge).unwrap().cells()[..6], [14, 13, 13, 12, 11, 1]);
}

#[test]
fn huge_tiles_are_merged_toward_their_corner() {
    for tile in [32768, 65536, 1 << 62] {
        let pair = board([[tile, tile, 64, 2], [512, 128, 16, 4], [32, 8, 4, 2], [2, 4, 2, 8]]);
        assert_eq!(player().best_move(&pair), Some(Left), "{tile}");
    }
}

#[test]
fn a_sure_loss_is_avoided() {
    // Down fills the first column's gap, and leaves one at its top where no new tile can merge.
    let three = board([[64, 128, 256], [32, 16, 8], [0, 4, 2]]);
    assert_eq!(three.legal_moves().collect::<Vec<_>>(), [Left, Down]);
    assert_eq!(player().best_move(&three), Some(Left));

    let four = board([[0, 8, 16, 32], [64, 128, 256, 512], [1024, 32, 16, 8], [4, 2, 64, 128]]);
    assert_eq!(four.legal_moves().collect::<Vec<_>>(), [Left, Up]);
    assert_eq!(player().best_move(&four), Some(Up));
}

#[test]
fn a_trap_just_past_the_last_move_is_avoided() {
    // Up merges two 2s, but leaves a staircase, which a few new tiles can turn into a trap.
    let stairs = board([[8192, 2048, 16, 2], [512, 128, 2, 0], [32, 8, 2, 0], [0, 0, 0, 0]]);
    assert_eq!(player().best_move(&stairs), Some(Right));
}

fn default_knowledge() -> Knowledge {
    Knowledge::new(Effort::Default, USUAL_FOUR_CHANCE, Box::new(|_| {}))
}

#[test]
fn a_tables_move_that_risks_the_game_or_the_second_row_is_a_blunder() {
    // After the table's move left, a 2 and one more new tile can end the game.
    let deadly = [[8192, 4096, 64, 32], [1024, 128, 2, 4], [2, 4, 16, 2], [8, 4, 0, 2]];
    // After its move up, the two 128s must merge while the board is nearly a staircase.
    let opening = [[16384, 8192, 4096, 2], [2048, 128, 64, 4], [0, 4, 64, 2], [0, 2, 8, 2]];
    let knowledge = default_knowledge();
    for (rows, blunder, safe) in [(deadly, Left, Right), (opening, Up, Left)] {
        let board = Packed::new(&board(rows)).unwrap();
        assert!(corner::locked(board).is_some());
        assert!(knowledge.is_blunder(board, blunder), "{rows:?}");
        assert!(!knowledge.is_blunder(board, safe), "{rows:?}");
    }
}

#[test]
fn a_broken_corner_is_searched_with_the_weights_of_quick() {
    let broken = board([[16384, 8192, 4096, 2], [2, 2048, 512, 8], [8, 4, 4, 4], [4, 0, 8, 2]]);
    let (packed, mut search) = (Packed::new(&broken).unwrap(), Search::new(USUAL_FOUR_CHANCE));
    let budget = Effort::Default.budget();
    let expected = Tuned::new(&QUICK_WEIGHTS).compare_moves(&mut search, packed, ANY_MOVE, budget);
    let values = Player::new(Arc::new(default_knowledge())).values(&broken).unwrap();
    assert_eq!(values, Values(expected));
}

#[test]
fn the_chance_of_a_four_decides_which_gap_is_safe() {
    // A move left leaves the gap above the 2, and a move right leaves it above the 4.
    let board = board([[8, 8, 64], [4, 128, 2], [256, 512, 32]]);
    assert_eq!(player_for(0).best_move(&board), Some(Left));
    assert_eq!(player_for(100).best_move(&board), Some(Right));
}

fn play(side: usize, seed: u64, most_moves: u64) -> Game {
    let (mut game, mut player) = (Game::new(side, USUAL_FOUR_CHANCE, seed), player());
    while game.moves() < most_moves
        && let Some(direction) = player.best_move(game.board())
    {
        game.play(direction).unwrap();
    }
    game
}

#[test]
fn every_side_is_played_far_better_than_at_random() {
    // Random moves last about 30 turns on 3x3, 115 on 4x4 and 550 on 5x5.
    for (side, moves) in [(3, 100), (4, 1500), (5, 2500)] {
        let survivors = (0..4).filter(|&seed| !play(side, seed, moves).is_over()).count();
        assert!(survivors >= 3, "{survivors} of 4 on side {side}");
    }
}

#[test]
fn the_largest_boards_are_kept_clear() {
    let game = play(8, 0, 300);
    let tiles = game.board().exponents().iter().filter(|&&exponent| exponent > 0).count();
    assert!(game.moves() == 300 && tiles <= 16, "{}", game.board());
}

#[test]
fn a_move_that_a_carry_rules_out_has_no_value() {
    let carry = board([[16384, 8192, 4096, 16], [2048, 2048, 8, 0], [8, 4, 8, 2], [2, 0, 0, 0]]);
    assert_eq!(carry.legal_moves().count(), 4);
    let values = Player::new(Arc::new(default_knowledge())).values(&carry).unwrap();
    assert_eq!(values, Values([None, Some(0.0), None, None]));
}
