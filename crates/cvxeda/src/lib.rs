//! A linear-time solver for the cvxEDA problem (Greco et al. 2016).
//!
//! A signal is explained as a cubic spline (the tonic part) plus a sparse, non-negative driver
//! passed through a response-shaped filter (the phasic part):
//!
//! ```text
//! minimise  ½‖filter(driver) + spline − signal‖² + sparsity · Σ driver + tonic penalty
//! ```
//!
//! `interior_point` turns this into about a dozen least-squares problems. To solve one, time is cut
//! at the spline's knots into segments. A `strand` reduces each to eight numbers at its boundary,
//! several at once in the lanes of a register; a `group` gathers those of eight segments; and `chain`
//! joins the boundaries up. Nothing is approximated, and any number of threads gives one result.
//!
//! ```
//! use frisson_cvxeda::Problem;
//!
//! let response = |t: f64| if t > 0.0 { (-t / 2.0).exp() - (-t / 0.7).exp() } else { 0.0 };
//! let signal: Vec<f64> = (0..240).map(|i| 1.0 + response(f64::from(i) / 4.0 - 30.0)).collect();
//! let solution = Problem::published(&signal, 4.0).solve()?;
//! assert!((solution.phasic[125] - response(1.25)).abs() < 0.01);
//! # Ok::<(), frisson_cvxeda::Error>(())
//! ```

mod chain;
mod group;
mod interior_point;
mod kernel;
mod lanes;
mod model;
mod problem;
mod spline;
mod step;
mod strand;

pub use kernel::STEADY_GAIN_S;
pub use lanes::LANES;
pub use problem::{Error, Problem, Solution, TonicPenalty};
