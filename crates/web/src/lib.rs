//! The scripts and styles of the reports, the review app and the studies.
//!
//! The sources are the TypeScript and CSS in `browser/`, which the build script bundles.

macro_rules! bundled {
    ($file:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

/// The style sheet of every report.
pub const PAGE_STYLE: &str = bundled!("page.css");
/// The script that draws the chart in a recording's report.
pub const RECORDING_SCRIPT: &str = bundled!("recording.js");
/// The review app's page. `TOKEN` stands for the server's token.
pub const REVIEW_PAGE: &str = include_str!("../browser/review/page.html");
/// The review app's script.
pub const REVIEW_SCRIPT: &str = bundled!("review.js");
/// The review app's style sheet.
pub const REVIEW_STYLE: &str = bundled!("review-style.css");
/// The studies' page, for the experimenter and for participants.
pub const STUDY_PAGE: &str = include_str!("../browser/study/page.html");
/// The studies' script.
pub const STUDY_SCRIPT: &str = bundled!("study.js");
/// The studies' style sheet.
pub const STUDY_STYLE: &str = bundled!("study-style.css");
/// The page of every live view. `TOKEN` stands for the server's token.
pub const LIVE_PAGE: &str = include_str!("../browser/live/page.html");
/// The script of the live view of skin conductance.
pub const LIVE_EDA_SCRIPT: &str = bundled!("live-eda.js");
/// Its style sheet.
pub const LIVE_EDA_STYLE: &str = bundled!("live-eda-style.css");
/// The script of the live view of stress.
pub const LIVE_STRESS_SCRIPT: &str = bundled!("live-stress.js");
/// Its style sheet.
pub const LIVE_STRESS_STYLE: &str = bundled!("live-stress-style.css");
