//! Columns that several tables have: each one's standard name, and then its others.

/// Whose a row is.
pub const PARTICIPANT: &[&str] = &["participant", "participant_id", "subject", "subject_id"];
/// When an event begins, in seconds.
pub const ONSET: &[&str] = &["onset", "onset_s"];
/// What kind of event it is.
pub const TRIAL_TYPE: &[&str] = &["trial_type", "label", "event", "condition", "value"];
