use std::ops::Range;

/// The latest items of an endless series, by their index in the whole.
#[derive(Debug, Clone)]
pub(super) struct Tail<T> {
    /// New items are appended here.
    pub items: Vec<T>,
    first: usize,
}

impl<T> Default for Tail<T> {
    fn default() -> Self {
        Self { items: Vec::new(), first: 0 }
    }
}

impl<T: Copy> Tail<T> {
    /// How many items there have been.
    pub fn end(&self) -> usize {
        self.first + self.items.len()
    }

    /// Those of some items that have come and are still kept.
    pub fn get(&self, range: Range<usize>) -> &[T] {
        let place = |index: usize| index.saturating_sub(self.first).min(self.items.len());
        &self.items[place(range.start)..place(range.end)]
    }

    /// Some items that are still kept, with a filler for those yet to come.
    pub fn padded(&self, range: Range<usize>, filler: T) -> Vec<T> {
        let mut items = self.get(range.clone()).to_vec();
        items.resize(range.len(), filler);
        items
    }

    pub fn forget_before(&mut self, index: usize) {
        let spent = self.get(0..index).len();
        self.items.drain(..spent);
        self.first += spent;
    }
}
