use std::path::Path;

use tantivy::{IndexWriter, TantivyDocument, indexer::NoMergePolicy, tokenizer::TextAnalyzer};

use crate::{
    Error, Index,
    fields::{self, Fields},
};

/// When the postings in memory reach this size, they are written out as a segment.
const MEMORY_BYTES: usize = 128 << 20;

/// An index in the making. Its memory does not grow with the corpus.
pub struct Builder {
    writer: IndexWriter,
    fields: Fields,
    analyzer: TextAnalyzer,
    count: u64,
}

impl Builder {
    /// Starts an index in an empty folder, or else in memory.
    pub fn new(folder: Option<&Path>) -> Result<Self, Error> {
        let (schema, fields) = fields::layout();
        let index = match folder {
            Some(folder) => tantivy::Index::create_in_dir(folder, schema)?,
            None => tantivy::Index::create_in_ram(schema),
        };
        index.tokenizers().register(fields::ANALYZER, fields::analyzer());
        // With one thread and no merging, each segment is a stretch of the corpus, in its order.
        let writer: IndexWriter = index.writer_with_num_threads(1, MEMORY_BYTES)?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        Ok(Self { writer, fields, analyzer: fields::analyzer(), count: 0 })
    }

    /// Adds the next abstract.
    pub fn add(&mut self, id: &str, text: &str) -> Result<(), Error> {
        let mut length = 0;
        self.analyzer.token_stream(text).process(&mut |_| length += 1);
        let mut document = TantivyDocument::new();
        document.add_text(self.fields.id, id);
        document.add_text(self.fields.text, text);
        document.add_u64(self.fields.number, self.count);
        document.add_u64(self.fields.length, length);
        self.writer.add_document(document)?;
        self.count += 1;
        Ok(())
    }

    /// Writes out the rest, and opens the index.
    pub fn finish(mut self) -> Result<Index, Error> {
        let mut commit = self.writer.prepare_commit()?;
        commit.set_payload(fields::VERSION);
        commit.commit()?;
        let index = self.writer.index().clone();
        self.writer.wait_merging_threads()?;
        Index::of(&index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Smoothing;

    #[test]
    fn segments_and_limits_do_not_change_a_ranking() {
        let ranked = |segment_size: usize, limit| {
            let mut builder = Builder::new(None).unwrap();
            for number in 1..=900 {
                let text = "ant ".repeat(number % 7) + &"bee ".repeat(number % 5);
                builder.add(&number.to_string(), &text).unwrap();
                if number % segment_size == 0 {
                    builder.writer.commit().unwrap();
                }
            }
            let index = builder.finish().unwrap();
            index.rank("ant bee", Smoothing::default()).unwrap().best(limit).unwrap()
        };
        assert_eq!(ranked(200, 900), ranked(1000, 900));
        assert_eq!(ranked(200, 7), ranked(1000, 900)[..7]);
    }
}
