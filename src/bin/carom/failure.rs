//! The ways in which a command can fail, and their exit codes.

use carom::files::Problem;
use std::{fmt::Display, io, process::ExitCode};

/// What a command returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command ended early.
pub enum Failure {
    /// Bad input, or something that the machine cannot do.
    Problem(Problem),
    /// Flags that do not go together, in a way that the parser cannot know.
    #[cfg(feature = "gpu")]
    Usage(Problem),
    /// A check failed, and the command has printed that as its result.
    Check,
    /// Stdout could not be written.
    Output(io::Error),
}

impl Failure {
    /// A failure that has no location in a file.
    pub fn because(cause: impl Display) -> Self {
        Self::Problem(Problem::new(cause.to_string()))
    }

    /// Prints the failure on stderr, and returns the exit code.
    pub fn report(self) -> ExitCode {
        match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Output(error) => super::note(Problem::new(format!("cannot write the output: {error}"))),
            Self::Problem(problem) => super::note(problem),
            #[cfg(feature = "gpu")]
            Self::Usage(problem) => {
                super::note(problem);
                return ExitCode::from(2);
            }
            Self::Check => {}
        }
        ExitCode::FAILURE
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
