-- One row. The number of abstracts tells a restarted server that it has the same corpus.
CREATE TABLE study (kind TEXT NOT NULL, abstracts INTEGER) STRICT;

CREATE TABLE participants (
    code TEXT PRIMARY KEY,
    -- The secret in their page's address. It outlasts the server, so an open page can go on.
    key TEXT NOT NULL UNIQUE,
    -- Their seed, order, pictures and protocol, as JSON.
    plan TEXT NOT NULL,
    -- The step that they are at, from 0.
    step INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE entries (
    participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
    step INTEGER NOT NULL,
    -- Chosen by the page, so that an entry that is sent twice is kept once.
    id TEXT UNIQUE,
    entry TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_step ON entries (participant, step);

-- When each pulse went to the amplifier. They are sent whoever is at the desk.
CREATE TABLE pulses (time_s REAL NOT NULL) STRICT;
