//! Mehrotra's predictor-corrector method, on the driver and its multipliers.
//!
//! Each Newton system is solved for the whole next point, not for a correction to the last, so no
//! equality has to be carried from step to step. Every segment can therefore choose its own step
//! length, and one awkward second does not hold up a day's recording.

use fearless_simd::Simd;
use rayon::prelude::*;

use crate::{
    Error, Problem, Solution,
    chain::Chain,
    group::Group,
    lanes::{LANES, Matrix},
    model::Model,
    step::Outlook,
};

/// How much of the way to the nearest bound a step goes.
const STEP_SHARE: f64 = 0.98;
/// Aiming below this share of the tolerance would only press some samples against their bounds.
const LEAST_TARGET: f64 = 0.3;
/// The driver's error goes as the root of the gap. A step must be complete to this multiple of it.
const SHORTFALL: f64 = 300.0;
/// The fewest samples that repay handing them to another thread.
const SAMPLES_PER_TASK: usize = 8192;

/// How the segments choose their step lengths.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// Each its own. This is fastest, but segments of very few samples can unsettle each other.
    Free,
    /// All the shortest, as in the textbook method.
    Lockstep,
}

pub fn solve<S: Simd>(simd: S, problem: &Problem) -> Result<Solution, Error> {
    let attempt = |pace, most_iterations| {
        let mut iterate = Iterate::new(simd, problem);
        iterate.converges(pace, most_iterations).then(|| iterate.solution())
    };
    let run = || {
        attempt(Pace::Free, 40).or_else(|| attempt(Pace::Lockstep, 200)).ok_or(Error::NoConvergence)
    };
    // Entering the pool once is far cheaper than entering it for every pass.
    if is_shared(problem) { rayon::scope(|_| run()) } else { run() }
}

fn is_shared(problem: &Problem) -> bool {
    problem.signal.len() >= 2 * SAMPLES_PER_TASK && rayon::current_num_threads() > 1
}

fn begin_predictor<S: Simd>(simd: S, group: &mut Group<S>, model: &Model<S>) {
    group.factor(simd, model);
    group.begin_step(simd, model, 0.0);
}

struct Iterate<'a, S: Simd> {
    simd: S,
    problem: &'a Problem<'a>,
    model: Model<S>,
    groups: Vec<Group<S>>,
    chain: Chain<S>,
}

impl<'a, S: Simd> Iterate<'a, S> {
    fn new(simd: S, problem: &'a Problem<'a>) -> Self {
        let spacing = problem.knot_spacing;
        // Starting with too much driver costs far fewer iterations than starting with too little.
        let largest = problem
            .signal
            .iter()
            .filter(|value| value.is_finite())
            .fold(0.0, |largest, value| value.abs().max(largest));
        let (driver, dual) = (largest.max(problem.sparsity), 10.0 * problem.sparsity);
        let model = Model::new(simd, problem);
        let group = |signal| Group::new(simd, &model, signal, driver, dual);
        let groups = if is_shared(problem) {
            problem.signal.par_chunks(LANES * spacing).map(group).collect()
        } else {
            problem.signal.chunks(LANES * spacing).map(group).collect()
        };
        let chain = Chain::new(simd, problem.signal.len().div_ceil(spacing));
        Self { simd, problem, model, groups, chain }
    }

    fn group_len(&self) -> usize {
        LANES * self.problem.knot_spacing
    }

    fn converges(&mut self, pace: Pace, most_iterations: usize) -> bool {
        let (simd, tolerance) = (self.simd, self.problem.tolerance);
        // Beginning the next step with the last saves a pass over many groups, but is in vain once.
        let is_eager = pace == Pace::Free && self.groups.len() > 1;
        for iteration in 0..most_iterations {
            if iteration == 0 || !is_eager {
                self.each_group(|group, model, _| begin_predictor(simd, group, model));
            }
            self.step(pace, is_eager);
            // Summed in order, so that rounding does not depend on the threads.
            let (mut gap, mut shortfall) = (0.0, 0.0);
            for outlook in self.groups.iter().map(|group| group.step.outlook(simd, STEP_SHARE)) {
                gap += outlook.gap_after / self.groups.len() as f64;
                shortfall = outlook.shortfall.max(shortfall);
            }
            if !gap.is_finite() {
                break;
            } else if gap < tolerance && shortfall < SHORTFALL * tolerance.sqrt() {
                return true;
            }
        }
        false
    }

    /// Does all it can on each visit to a group, since a long signal does not fit in the cache.
    fn step(&mut self, pace: Pace, is_eager: bool) {
        let (simd, least_target) = (self.simd, LEAST_TARGET * self.problem.tolerance);
        self.chain.factor(simd, self.problem, &self.groups);
        self.chain.solve(simd, &self.groups);
        self.each_group(|group, model, boundaries| {
            group.finish_step(simd, model, boundaries);
            let Outlook { gap_before, gap_after, .. } = group.step.outlook(simd, 1.0);
            let target = gap_before * (gap_after / gap_before).powi(3);
            group.begin_step(simd, model, target.max(least_target));
        });
        self.chain.solve(simd, &self.groups);
        self.each_group(|group, model, boundaries| {
            group.finish_step(simd, model, boundaries);
            if pace == Pace::Free {
                group.advance(simd, STEP_SHARE);
            }
            if is_eager {
                begin_predictor(simd, group, model);
            }
        });
        if pace == Pace::Lockstep {
            let shrinkages = self.groups.iter().flat_map(|group| *group.step.shrinkage);
            let largest = shrinkages.fold(0.0, f64::max);
            self.each_group(|group, _, _| {
                group.step.shrinkage.fill(largest);
                group.advance(simd, STEP_SHARE);
            });
        }
    }

    fn each_group(&mut self, work: impl Fn(&mut Group<S>, &Model<S>, &Matrix<S>) + Sync) {
        let groups_per_task = SAMPLES_PER_TASK.div_ceil(self.group_len());
        let work = |(group, boundaries)| work(group, &self.model, boundaries);
        if is_shared(self.problem) {
            let groups = self.groups.par_iter_mut().zip(&self.chain.boundaries);
            groups.with_min_len(groups_per_task).for_each(work);
        } else {
            self.groups.iter_mut().zip(&self.chain.boundaries).for_each(work);
        }
    }

    fn solution(&self) -> Solution {
        let group_len = self.group_len();
        let mut tonic = vec![0.0; self.groups.len() * group_len];
        let mut driver = tonic.clone();
        let outputs = tonic.chunks_mut(group_len).zip(driver.chunks_mut(group_len));
        for (group, (tonic, driver)) in self.groups.iter().zip(outputs) {
            group.write(self.simd, &self.model, tonic, driver);
        }
        tonic.truncate(self.problem.signal.len());
        driver.truncate(self.problem.signal.len());
        Solution { tonic, phasic: self.model.kernel.filter(&driver), driver }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_narrowest_vectors_give_the_same_optimum() {
        let signal: Vec<f64> = (0..900).map(|index| f64::from(index % 97).sqrt() / 3.0).collect();
        let problem = Problem::published(&signal, 4.0);
        let [narrow, wide] = [Level::baseline(), Level::new()]
            .map(|level| dispatch!(level, simd => solve(simd, &problem)).unwrap().phasic);
        assert!(narrow.iter().zip(wide).all(|(narrow, wide)| (narrow - wide).abs() < 1e-4));
    }
}
