use std::{fmt, fs, path::Path};

use tantivy::{
    DocAddress, ReloadPolicy, Searcher, TantivyDocument, TantivyError, Term,
    schema::{IndexRecordOption, Value},
};

use crate::{
    Builder, Error,
    fields::{self, Fields},
};

/// An `id`, a tab and an abstract on each line.
const BUILT_IN: &str = include_str!("corpus.tsv");

/// Abstracts that can be searched. Each is known by its place in the corpus.
pub struct Index {
    searcher: Searcher,
    fields: Fields,
    /// The place of each segment's first abstract, and the segment, in order of place.
    segments: Vec<(usize, u32)>,
    /// The number of words in each abstract.
    pub(crate) lengths: Vec<u32>,
    /// Their sum.
    pub(crate) words: u64,
}

impl Index {
    /// Opens the index in a folder.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::of(&open_ours(folder)?)
    }

    /// A few invented abstracts, with which the search study can be tried.
    pub fn built_in() -> Result<Self, Error> {
        let mut builder = Builder::new(None)?;
        for (id, text) in BUILT_IN.lines().filter_map(|line| line.split_once('\t')) {
            builder.add(id, text)?;
        }
        builder.finish()
    }

    /// Whether a folder holds an index and nothing else, and so can be replaced with no loss.
    pub fn fills(folder: &Path) -> bool {
        let (Ok(index), Ok(mut entries)) = (open_ours(folder), fs::read_dir(folder)) else {
            return false;
        };
        let managed = index.directory().list_managed_files();
        let unlisted = [".managed.json", ".tantivy-meta.lock", ".tantivy-writer.lock"];
        entries.all(|entry| {
            entry.map(|entry| entry.file_name()).is_ok_and(|name| {
                managed.contains(Path::new(&name)) || unlisted.iter().any(|own| name == *own)
            })
        })
    }

    pub(crate) fn of(index: &tantivy::Index) -> Result<Self, Error> {
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        let searcher = reader.searcher();
        let mut segments = Vec::new();
        for (segment, ordinal) in searcher.segment_readers().iter().zip(0..) {
            let first = segment.fast_fields().u64(fields::NUMBER)?.min_value();
            segments.push((first as usize, ordinal));
        }
        segments.sort_unstable();
        let mut lengths = Vec::new();
        for &(_, ordinal) in &segments {
            let columns = searcher.segment_reader(ordinal).fast_fields();
            let column = columns.u64(fields::LENGTH)?.first_or_default_col(0);
            lengths.extend(column.iter().map(|length| length as u32));
        }
        let words = lengths.iter().copied().map(u64::from).sum();
        Ok(Self { searcher, fields: fields::layout().1, segments, lengths, words })
    }

    /// The number of abstracts.
    pub fn abstracts(&self) -> usize {
        self.lengths.len()
    }

    /// The number of abstracts that have a word.
    pub(crate) fn abstracts_with(&self, word: &str) -> Result<usize, TantivyError> {
        Ok(self.searcher.doc_freq(&Term::from_field_text(self.fields.text, word))? as usize)
    }

    /// Calls back with the place of each abstract that has a word, and how often it has it.
    pub(crate) fn postings(
        &self,
        word: &str,
        mut each: impl FnMut(usize, u32),
    ) -> Result<(), TantivyError> {
        let term = Term::from_field_text(self.fields.text, word);
        for &(first, ordinal) in &self.segments {
            let words = self.searcher.segment_reader(ordinal).inverted_index(self.fields.text)?;
            let Some(mut blocks) =
                words.read_block_postings(&term, IndexRecordOption::WithFreqs)?
            else {
                continue;
            };
            while !blocks.docs().is_empty() {
                for (&document, &count) in blocks.docs().iter().zip(blocks.freqs()) {
                    each(first + document as usize, count);
                }
                blocks.advance();
            }
        }
        Ok(())
    }

    /// The id and the text of an abstract.
    pub(crate) fn fetch(&self, place: usize) -> Result<[String; 2], Error> {
        let after = self.segments.partition_point(|&(first, _)| first <= place);
        let (first, ordinal) = self.segments[after - 1];
        let address = DocAddress::new(ordinal, (place - first) as u32);
        let document: TantivyDocument = self.searcher.doc(address)?;
        Ok([self.fields.id, self.fields.text].map(|field| {
            document.get_first(field).and_then(|value| value.as_str()).unwrap_or_default().into()
        }))
    }
}

fn open_ours(folder: &Path) -> Result<tantivy::Index, Error> {
    let index = tantivy::Index::open_in_dir(folder).map_err(|_| Error::NotAnIndex)?;
    let is_ours = index.load_metas()?.payload.as_deref() == Some(fields::VERSION);
    if is_ours { Ok(index) } else { Err(Error::NotAnIndex) }
}

impl fmt::Debug for Index {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Index of {} abstracts", self.abstracts())
    }
}
