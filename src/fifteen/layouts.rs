//! Numbers the positions of a few tiles, with all the others left out.
//!
//! Such a position has two parts. Its *layout* is the set of cells that the tiles stand on, and the
//! region between them that holds the blank. Its *order* is the permutation in which the tiles
//! occur, row by row. A sideways move never changes the order:
//!
//! ```text
//! . B . .    cells {1, 4, 6}, order B A C
//! A . C .    regions: the corner cell, and the rest
//! ```

use super::puzzle::Move;

/// The most tiles in one pattern.
pub const MAX_TILES: usize = 6;
const MAX_ORDERS: usize = 720;

/// A set of cells, a bit each.
pub type Cells = u16;

/// What there is to know of a set of cells, packed so that the whole table stays in the cache:
/// three bits for each cell, and above them the number of the set's first layout.
#[derive(Clone, Copy)]
pub struct Shape(u64);

impl Shape {
    /// For a cell of the set, how many come before it. For any other, the number of its region.
    #[inline]
    pub fn at(self, cell: usize) -> usize {
        (self.0 >> (3 * cell) & 7) as usize
    }

    #[inline]
    pub fn layout(self, blank: usize) -> usize {
        (self.0 >> 48) as usize + self.at(blank)
    }
}

pub struct Layouts {
    pub side: usize,
    /// By set of cells. Only the sizes in use are filled in.
    shapes: Box<[u64; 1 << 16]>,
    /// By number of tiles and layout: its cells and one cell of its region.
    examples: [Vec<(Cells, usize)>; MAX_TILES + 1],
    /// By a tile's old place in the order, its new place, and the old order: the new order.
    reorderings: Vec<[u16; MAX_ORDERS]>,
}

impl Layouts {
    /// For patterns with these numbers of tiles.
    pub fn new(side: usize, sizes: &[usize]) -> Self {
        let mut layouts = Self {
            side,
            shapes: vec![0; 1 << 16].try_into().expect("the length is right"),
            examples: Default::default(),
            reorderings: reorderings(sizes.iter().copied().max().unwrap_or(0)),
        };
        for cells in 0..=(Cells::MAX >> (16 - side * side)) {
            if sizes.contains(&(cells.count_ones() as usize)) {
                layouts.add(cells);
            }
        }
        layouts
    }

    #[inline]
    pub fn shape(&self, cells: Cells) -> Shape {
        Shape(self.shapes[usize::from(cells)])
    }

    /// For each layout of `size` tiles, its cells and a place for the blank.
    pub fn examples(&self, size: usize) -> &[(Cells, usize)] {
        &self.examples[size]
    }

    /// By old order: the order after the tile in place `from` has gone to place `to`.
    #[inline]
    pub fn reordering(&self, from: usize, to: usize) -> &[u16; MAX_ORDERS] {
        &self.reorderings[from * MAX_TILES + to]
    }

    /// Each step, from cell to cell, that one of the tiles can take into the blank's region.
    pub fn steps(&self, cells: Cells, blank: usize) -> impl Iterator<Item = (usize, usize)> {
        let shape = self.shape(cells);
        let is_open = move |to: usize| cells >> to & 1 == 0 && shape.at(to) == shape.at(blank);
        members(cells.into()).flat_map(move |from| {
            self.neighbours(from).filter(move |&to| is_open(to)).map(move |to| (from, to))
        })
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        Move::ALL.into_iter().filter_map(move |step| step.from(cell, side))
    }

    fn add(&mut self, cells: Cells) {
        let size = cells.count_ones() as usize;
        let first = self.examples[size].len();
        let mut shape = (first as u64) << 48;
        for (place, cell) in (0..).zip(members(cells.into())) {
            shape |= place << (3 * cell);
        }
        let mut unseen = !u64::from(cells) & ((1 << (self.side * self.side)) - 1);
        while let Some(start) = members(unseen).next() {
            let region = (self.examples[size].len() - first) as u64;
            self.examples[size].push((cells, start));
            let mut frontier = 1 << start;
            while let Some(cell) = members(frontier).next() {
                shape |= region << (3 * cell);
                unseen &= !(1 << cell);
                frontier =
                    self.neighbours(cell).fold(frontier, |set, next| set | 1 << next) & unseen;
            }
        }
        self.shapes[usize::from(cells)] = shape;
    }
}

/// The positions of a word's set bits.
#[inline]
pub fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

pub fn order_count(size: usize) -> usize {
    (1..=size).product()
}

/// Numbers permutations from 0, the sorted one. Those that leave their last tiles sorted come
/// first, so one table of reorderings serves patterns of every size.
pub fn order_of(tiles: &[u8]) -> usize {
    let larger_before =
        |place: usize| tiles[..place].iter().filter(|&&tile| tile > tiles[place]).count();
    (1..tiles.len()).rev().fold(0, |order, place| (order + larger_before(place)) * place)
}

fn reorderings(size: usize) -> Vec<[u16; MAX_ORDERS]> {
    let mut table = vec![[0; MAX_ORDERS]; MAX_TILES * MAX_TILES];
    let mut permutations: Vec<Vec<u8>> = vec![Vec::new()];
    for tile in 0..size {
        let insertions = |shorter: &Vec<u8>| {
            let insert =
                |place: usize| [&shorter[..place], &[tile as u8], &shorter[place..]].concat();
            (0..=tile).map(insert).collect::<Vec<_>>()
        };
        permutations = permutations.iter().flat_map(insertions).collect();
    }
    for tiles in &permutations {
        let order = order_of(tiles);
        for (from, to) in (0..size * size).map(|pair| (pair / size, pair % size)) {
            let mut moved = tiles.clone();
            let tile = moved.remove(from);
            moved.insert(to, tile);
            table[from * MAX_TILES + to][order] = order_of(&moved) as u16;
        }
    }
    table
}
