//! A saved run, and how this one compares with it.

use super::case::{Case, format_number};
use carom::files::{Problem, Source};
use std::collections::HashMap;

/// A change of fewer milliseconds than this is clock and scheduler noise, whatever the samples say.
const RESOLUTION_MS: f64 = 0.01;

const HOW_TO_SAVE: &str = "save a run with: carom bench --json > FILE";

/// The keys of a saved line that a comparison needs.
#[derive(serde::Deserialize)]
struct SavedCase {
    case: String,
    #[serde(alias = "ms_per_step")]
    ms: f64,
    noise_ms: f64,
    threads: usize,
    adapter: Option<String>,
}

pub struct Baseline {
    file: String,
    cases: HashMap<String, SavedCase>,
    /// The fraction by which two runs may differ, beyond the noise of their samples.
    tolerance: f64,
    compared: usize,
    regressions: Vec<String>,
}

impl Baseline {
    /// Reads the lines of a run that had as many `threads` as this one.
    pub fn read(source: &Source, threads: usize, tolerance: f64) -> Result<Self, Problem> {
        let mut cases = HashMap::new();
        for line in source.text().lines().map(str::trim).filter(|line| !line.is_empty()) {
            let invalid = |cause: &str| source.error(line, format!("this is not a case of a saved run: {cause}"));
            let saved: SavedCase = serde_json::from_str(line).map_err(|error| {
                // serde_json's location is relative to this line, not to the file, so drop it.
                let cause = error.to_string();
                invalid(cause.split(" at line ").next().unwrap_or_default()).with_help(HOW_TO_SAVE)
            })?;
            if saved.ms < 0.0 || saved.noise_ms < 0.0 {
                return Err(invalid("a time is negative").with_help(HOW_TO_SAVE));
            }
            if saved.threads != threads {
                let message = format!("the baseline ran with --threads {}, and this run has {threads}", saved.threads);
                return Err(source.error(line, message).with_help("give the same --threads, or save a new baseline"));
            }
            if let Some(duplicate) = cases.insert(saved.case.clone(), saved) {
                return Err(source
                    .error(line, format!("\"{}\" is here twice", duplicate.case))
                    .with_help("keep one run a file"));
            }
        }
        if cases.is_empty() {
            return Err(Problem::new(format!("{} holds no cases", source.name())).with_help(HOW_TO_SAVE));
        }
        Ok(Self { file: source.name().into(), cases, tolerance, compared: 0, regressions: Vec::new() })
    }

    /// Refuses a baseline that was drawn by any other adapter.
    pub fn check_adapter(&self, adapter: &str) -> Result<(), Problem> {
        let other = self.cases.values().filter_map(|saved| saved.adapter.as_deref()).find(|&other| other != adapter);
        other.map_or(Ok(()), |other| {
            let problem = Problem::new(format!("{} was drawn by {other}, and this run has {adapter}", self.file));
            Err(problem.with_help("times on two adapters do not compare: save a baseline on this one"))
        })
    }

    /// Adds the saved time and a verdict to `case`.
    pub fn compare(&mut self, case: Case) -> Case {
        let Some(saved) = self.cases.get(&case.name) else {
            return case.column("baseline_ms", "-", 9).column("change", "-", 7).with("verdict", "new");
        };
        let noise = saved.noise_ms + case.noise_ms + RESOLUTION_MS;
        let exceeds = |longer: f64, shorter: f64| longer > shorter * (1.0 + self.tolerance) + noise;
        let verdict = if exceeds(case.ms, saved.ms) {
            self.regressions.push(format!(
                "{}: {} ms, from {}",
                case.name,
                format_number(case.ms),
                format_number(saved.ms)
            ));
            "slower"
        } else if exceeds(saved.ms, case.ms) {
            "faster"
        } else {
            "same"
        };
        self.compared += 1;
        let change = format!("{:+.0}%", 100.0 * (case.ms / saved.ms - 1.0));
        case.with("baseline_ms", saved.ms).column("change", &change, 7).with("verdict", verdict)
    }

    /// The summary to print at the end, or an error if a case is slower or none was compared.
    pub fn conclusion(&self) -> Result<String, Problem> {
        let Self { file, compared, regressions, .. } = self;
        if *compared == 0 {
            let example = self.cases.keys().min().expect("a baseline has a case");
            let help = format!("run the same benchmarks with the same arguments: it has cases such as \"{example}\"");
            Err(Problem::new(format!("this run and {file} have no case in common")).with_help(help))
        } else if regressions.is_empty() {
            Ok(format!("No regression against {file}. Cases compared: {compared}"))
        } else {
            Err(Problem::new(format!("slower than {file}, beyond the noise:\n{}", regressions.join("\n"))))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use carom::bench::Times;

    fn case(samples: [f64; 4]) -> Case {
        Case::new("a").median(Times::of(samples)).json_only("threads", 2)
    }

    #[test]
    fn only_a_change_past_the_tolerance_and_the_noise_of_both_runs_counts() {
        // These have a median of 10, and a noise of 1.58 x 2 / 2.
        let (steady, uneven) = ([10.0; 4], [9.0, 9.0, 10.0, 11.0]);
        for (before, now, verdict) in [
            (steady, [13.0; 4], "same"),
            (steady, [13.1; 4], "slower"),
            (uneven, [14.5; 4], "same"),
            (uneven, [14.7; 4], "slower"),
            ([6.5; 4], uneven, "same"),
            ([6.4; 4], uneven, "slower"),
            ([13.1; 4], steady, "faster"),
            ([0.001; 4], [0.01; 4], "same"),
        ] {
            let mut baseline = Baseline::read(&Source::new("run.json", case(before).json_line()), 2, 0.3).unwrap();
            let json_line = baseline.compare(case(now)).json_line();
            assert!(json_line.contains(&format!(r#""verdict":"{verdict}""#)), "{before:?} {json_line}");
            assert_eq!(baseline.conclusion().is_err(), verdict == "slower");
        }
    }
}
