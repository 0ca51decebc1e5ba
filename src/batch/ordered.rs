//! Puts the output of several threads back in order.
//!
//! A thread collects its [`Answers`] in a buffer, and leaves each full buffer in a queue as a
//! *chunk*. If nobody is writing, it then writes all the chunks whose turn has come, its own or
//! not; otherwise it goes back to work. So no thread is set aside for writing, and none waits
//! unless the queue is full.
//!
//! A thread that does wait, or has no work left, *stands by* and is given the writing. That is how
//! two threads share one huge answer: one formats it while the other writes.

use std::collections::BTreeMap;
use std::io::Write;
use std::mem;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::system::threads::lock;
use crate::text::{Error, READ_SIZE, Result};

/// Room for the answers to one read of input, so that a batch is usually one write.
const CHUNK_SIZE: usize = 2 * READ_SIZE;

/// The most memory that may queue before a thread that is ahead has to wait. With half as much,
/// two threads take a tenth longer.
const QUEUE_LIMIT: usize = 4 * CHUNK_SIZE;

/// Even past [`QUEUE_LIMIT`], the batch that is being written may queue this many chunks.
const PARTS_AHEAD: u64 = 2;

/// A batch's number, and a chunk's number in that batch.
type Place = (u64, u64);

struct Chunk {
    /// The first `length` bytes are text.
    buffer: Vec<u8>,
    length: usize,
    ends_batch: bool,
    /// The output ends with this error after the text.
    failure: Option<Error>,
}

impl Chunk {
    fn memory(&self) -> usize {
        self.buffer.len() + size_of::<Self>()
    }
}

/// Where a thread writes the answers to one batch.
pub struct Answers<'a> {
    output: &'a Ordered<dyn Write + 'a>,
    place: Place,
    buffer: Vec<u8>,
    length: usize,
}

impl<'a> Answers<'a> {
    pub(super) fn new(output: &'a Ordered<dyn Write + 'a>, batch: u64) -> Self {
        Self { output, place: (batch, 0), buffer: Vec::new(), length: 0 }
    }

    /// Whether more answers are of any use, which they are until the output fails.
    pub fn are_wanted(&self) -> bool {
        !self.output.has_failed()
    }

    pub fn push(&mut self, text: &[u8]) {
        self.room(text.len())[..text.len()].copy_from_slice(text);
        self.advance(text.len());
    }

    /// At least `size` bytes to write into. Only what [`Self::advance`] then covers is output.
    #[inline]
    pub fn room(&mut self, size: usize) -> &mut [u8] {
        if self.length + size > self.buffer.len() {
            self.make_room(size);
        }
        &mut self.buffer[self.length..]
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.length += count;
    }

    pub(super) fn finish(mut self, failure: Option<Error>) {
        self.send(true, failure);
    }

    /// A buffer grows as it is needed, so that thousands of short answers can queue behind a slow one.
    #[cold]
    fn make_room(&mut self, size: usize) {
        if self.length > 0 && self.length + size > CHUNK_SIZE {
            self.send(false, None);
        }
        if self.buffer.is_empty() {
            self.buffer = lock(&self.output.queue).spare_buffers.pop().unwrap_or_default();
        }
        let needed = self.length + size;
        if self.buffer.len() < needed {
            self.buffer.resize(needed.next_power_of_two(), 0);
        }
    }

    fn send(&mut self, ends_batch: bool, failure: Option<Error>) {
        let buffer = mem::take(&mut self.buffer);
        self.output.add(self.place, Chunk { buffer, length: self.length, ends_batch, failure });
        self.length = 0;
        self.place.1 += 1;
    }
}

pub struct Ordered<W: ?Sized> {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// Only the thread that has set [`Queue::is_being_written`] locks this.
    output: Mutex<W>,
}

#[derive(Default)]
struct Queue {
    chunks: BTreeMap<Place, Chunk>,
    /// The chunk whose turn it is.
    due: Place,
    /// How many bytes of memory the chunks take up.
    memory: usize,
    spare_buffers: Vec<Vec<u8>>,
    is_being_written: bool,
    failure: Option<Error>,
    /// How many threads are between [`Ordered::join`] and [`Ordered::leave`].
    working: usize,
    standing_by: usize,
}

type Guard<'a> = MutexGuard<'a, Queue>;

impl<W: Write> Ordered<W> {
    pub fn new(output: W) -> Self {
        Self { queue: Mutex::default(), changed: Condvar::new(), output: Mutex::new(output) }
    }

    pub fn finish(self) -> Result<()> {
        lock(&self.queue).failure.take().map_or(Ok(()), Err)
    }
}

impl<W: Write + ?Sized> Ordered<W> {
    /// Counts the calling thread among those that add chunks.
    pub fn join(&self) {
        lock(&self.queue).working += 1;
    }

    /// Writes for the other threads until they have added their last chunks too.
    pub fn leave(&self) {
        let mut queue = lock(&self.queue);
        queue.working -= 1;
        self.changed.notify_all();
        self.stand_by(queue, |queue| queue.working > 0);
    }

    /// Drops all further output, and frees the threads that wait.
    pub fn fail(&self, error: Error) {
        lock(&self.queue).failure.get_or_insert(error);
        self.changed.notify_all();
    }

    pub fn has_failed(&self) -> bool {
        lock(&self.queue).failure.is_some()
    }

    fn add(&self, place: Place, chunk: Chunk) {
        let mut queue = lock(&self.queue);
        if queue.failure.is_some() {
            return;
        }
        queue.memory += chunk.memory();
        queue.chunks.insert(place, chunk);
        if queue.standing_by > 0 && !queue.is_too_far_ahead(place) {
            self.changed.notify_one();
        } else {
            self.stand_by(queue, |queue| queue.is_too_far_ahead(place));
        }
    }

    /// Writes whatever is due, and goes on doing so while `must_wait`.
    fn stand_by<'a>(&'a self, mut queue: Guard<'a>, must_wait: impl Fn(&Queue) -> bool) {
        loop {
            while let Some(chunk) = queue.take_due_chunk() {
                drop(queue);
                queue = self.write(chunk);
            }
            if queue.failure.is_some() || !must_wait(&queue) {
                return;
            }
            queue.standing_by += 1;
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.standing_by -= 1;
        }
    }

    /// Writes with the queue unlocked, and then locks it again.
    fn write(&self, mut chunk: Chunk) -> Guard<'_> {
        let mut output = lock(&self.output);
        let written = output.write_all(&chunk.buffer[..chunk.length]).and_then(|()| output.flush());
        drop(output);
        if let Some(error) = written.err().map(Error::write).or(chunk.failure.take()) {
            self.fail(error);
        }
        let mut queue = lock(&self.queue);
        queue.is_being_written = false;
        queue.memory -= chunk.memory();
        if !chunk.buffer.is_empty() {
            queue.spare_buffers.push(chunk.buffer);
        }
        self.changed.notify_all();
        queue
    }
}

impl Queue {
    /// Whether the thread that has added the chunk at `place` must wait for the writing to catch up.
    fn is_too_far_ahead(&self, (batch, part): Place) -> bool {
        self.memory > QUEUE_LIMIT && self.due <= (batch, part.saturating_sub(PARTS_AHEAD))
    }

    /// The chunk whose turn it is, if the calling thread may write it.
    fn take_due_chunk(&mut self) -> Option<Chunk> {
        if self.is_being_written || self.failure.is_some() {
            return None;
        }
        let chunk = self.chunks.remove(&self.due)?;
        let (batch, part) = self.due;
        self.due = if chunk.ends_batch { (batch + 1, 0) } else { (batch, part + 1) };
        self.is_being_written = true;
        Some(chunk)
    }
}
