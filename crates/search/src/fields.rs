//! How an index is laid out, and what counts as a word.

use std::collections::BTreeMap;

use tantivy::{
    schema::{FAST, Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions},
    tokenizer::{LowerCaser, SimpleTokenizer, TextAnalyzer, Token},
};

/// Stored with each index, and changed with the layout.
pub const VERSION: &str = "frisson-search 1";
pub const ANALYZER: &str = "words";
/// An abstract's place in the corpus.
pub const NUMBER: &str = "number";
/// Its number of words.
pub const LENGTH: &str = "length";

#[derive(Debug, Clone, Copy)]
pub struct Fields {
    pub id: Field,
    pub text: Field,
    pub number: Field,
    pub length: Field,
}

pub fn layout() -> (Schema, Fields) {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(ANALYZER)
        .set_index_option(IndexRecordOption::WithFreqs);
    let text = TextOptions::default().set_indexing_options(indexing).set_stored();
    let mut schema = Schema::builder();
    let fields = Fields {
        id: schema.add_text_field("id", STORED),
        text: schema.add_text_field("text", text),
        number: schema.add_u64_field(NUMBER, FAST),
        length: schema.add_u64_field(LENGTH, FAST),
    };
    (schema.build(), fields)
}

/// Words are runs of letters and digits, in lower case, with no stemming.
pub fn analyzer() -> TextAnalyzer {
    TextAnalyzer::builder(SimpleTokenizer::default()).filter(LowerCaser).build()
}

/// How often a text has each of its words.
pub fn count_words(text: &str) -> BTreeMap<String, f64> {
    let mut counts = BTreeMap::<String, f64>::new();
    let mut count = |token: &Token| *counts.entry(token.text.clone()).or_default() += 1.0;
    analyzer().token_stream(text).process(&mut count);
    counts
}
